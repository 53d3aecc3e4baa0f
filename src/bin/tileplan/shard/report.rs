//! Who sends how much to whom.

use bytesize::ByteSize;

use super::Reshard;

const MOST_ROWS: usize = 64;

pub fn traffic(reshard: &Reshard, element_bytes: u64) -> String {
    let mut table = format!("{:>6}{:>10}{:>12}  block\n", "sender", "receiver", "size");
    let mut sent = vec![0; reshard.devices()];
    let (mut moves, mut kept) = (0, 0);
    for step in reshard {
        let bytes = step.block.elements() * element_bytes;
        if step.is_local() {
            kept += bytes;
        } else {
            sent[step.sender] += bytes;
        }
        moves += 1;
        if moves <= MOST_ROWS {
            let (sender, receiver, size) =
                (step.sender, step.receiver, ByteSize(bytes).to_string());
            let note = if step.is_local() { ", local" } else { "" };
            table += &format!(
                "{sender:>6}{receiver:>10}{size:>12}  {}{note}\n",
                step.block
            );
        }
    }
    if moves > MOST_ROWS {
        table += &format!("   and {} more\n", moves - MOST_ROWS);
    }
    format!(
        "{table}\nMoves: {moves}\nBetween devices: {}, at most {} from one\nWithin devices: {}\n",
        ByteSize(sent.iter().sum()),
        ByteSize(sent.iter().copied().max().unwrap_or(0)),
        ByteSize(kept),
    )
}
