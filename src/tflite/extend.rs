//! Adds to a file whose schema we know only in part.
//!
//! A flatbuffer's offsets point forwards. So a new root table goes in front of the old bytes, and
//! points into them.

use alloc::vec::Vec;

use flatbuffers::{FlatBufferBuilder, Table, VOffsetT, WIPOffset};

use super::error::ModelError;
use super::model::Model;
use super::schema::{self, Buffer, BufferArgs, Metadata, Model as Root, Operator};

/// The old bytes move by a multiple of this, so that the weights keep their alignment.
const ALIGN: usize = 64;
/// The root's offset and the file's identifier.
const HEADER: usize = 8;
const KEPT_FIELDS: [VOffsetT; 7] = [
    Root::VT_CODES,
    Root::VT_SUBGRAPHS,
    Root::VT_DESCRIPTION,
    Root::VT_METADATA_BUFFERS,
    Root::VT_SIGNATURES,
    Root::VT_EXTERNAL_GROUPS,
    Root::VT_EXTERNAL_BUFFERS,
];

/// A copy of the model's file, with one more entry of metadata.
pub(super) fn with_metadata(
    model: &Model<'_>,
    name: &str,
    data: &[u8],
) -> Result<Vec<u8>, ModelError> {
    let (old, root) = (model.file, model.root);
    let fields = root._tab.vtable();
    let known_fields = usize::from(Root::VT_EXTERNAL_BUFFERS) / 2 - 1;
    if (known_fields..fields.num_fields()).any(|field| fields.get_field(field) != 0) {
        let text = "the file has parts that are newer than this reader, and would lose them: \
                    update tileplan";
        return Err(ModelError::Unsupported(text.into()));
    }
    let entries =
        root.buffers().unwrap_or_default().len() + root.metadata().unwrap_or_default().len();
    if (old.len() + data.len() + 4 * entries) as u64 + 1024 > i32::MAX as u64 {
        let text = "the file would reach 2 GiB, which no flatbuffer can: use a smaller model";
        return Err(ModelError::Unsupported(text.into()));
    }

    let mut builder = FlatBufferBuilder::with_capacity(old.len() + data.len());
    // A builder counts from the end, and a vector's bytes follow its length.
    let old_start = builder.create_vector(old).value() as usize - size_of::<u32>();
    write_root(&mut builder, model, old_start, name, data);
    let built = builder.finished_data();
    let front = built.len() - old_start;
    let shift = front.next_multiple_of(ALIGN);

    let mut file = built[..front + old.len()].to_vec();
    file.splice(HEADER..HEADER, core::iter::repeat_n(0, shift - front));
    let root_at = (word_at(built, 0) + shift - front) as u32;
    file[..4].copy_from_slice(&root_at.to_le_bytes());
    for (at, offset) in absolute_offsets(root) {
        let moved = offset.saturating_add(shift as u64);
        file[shift + at..][..8].copy_from_slice(&moved.to_le_bytes());
    }
    Ok(file)
}

fn write_root(
    builder: &mut FlatBufferBuilder<'_>,
    model: &Model<'_>,
    old_start: usize,
    name: &str,
    data: &[u8],
) {
    let root = model.root;
    let old = |at: usize| (old_start - at) as u32;
    let buffers = root.buffers().into_iter().flatten();
    let mut buffers: Vec<_> = buffers.map(|b| WIPOffset::new(old(b._tab.loc()))).collect();
    if buffers.is_empty() {
        // Tensors without data name buffer 0.
        buffers.push(Buffer::create(builder, &BufferArgs::default()));
    }
    let buffer = buffers.len() as u32;
    let contents = BufferArgs {
        data: Some(builder.create_vector(data)),
        ..BufferArgs::default()
    };
    buffers.push(Buffer::create(builder, &contents));
    let buffers = builder.create_vector(&buffers);

    // Other readers need the zero that ends a string.
    let name = Some(WIPOffset::new(builder.create_string(name).value()));
    let entry = Metadata::create(builder, &schema::MetadataArgs { name, buffer });
    let entries = root.metadata().into_iter().flatten();
    let entries = entries.map(|entry| WIPOffset::new(old(entry._tab.loc())));
    let entries = builder.create_vector(&entries.chain([entry]).collect::<Vec<_>>());

    let table = builder.start_table();
    builder.push_slot_always(Root::VT_VERSION, root.version());
    builder.push_slot_always(Root::VT_BUFFERS, buffers);
    builder.push_slot_always(Root::VT_METADATA, entries);
    for field in KEPT_FIELDS {
        if let Some(at) = place_of(&root._tab, field) {
            let target = WIPOffset::<()>::new(old(at + word_at(model.file, at)));
            builder.push_slot_always(field, target);
        }
    }
    let table = builder.end_table(table);
    builder.finish(table, Some(schema::MODEL_IDENTIFIER));
}

/// The place and the value of each field that counts from the file's start. 0 and 1 mean none.
fn absolute_offsets(root: Root<'_>) -> impl Iterator<Item = (usize, u64)> {
    let buffers = root.buffers().into_iter().flatten();
    let subgraphs = root.subgraphs().into_iter().flatten();
    let operators = subgraphs.flat_map(|subgraph| subgraph.operators().into_iter().flatten());
    let field = Operator::VT_CUSTOM_OPTIONS_OFFSET;
    (buffers.map(|b| (place_of(&b._tab, Buffer::VT_OFFSET), b.offset())))
        .chain(operators.map(move |o| (place_of(&o._tab, field), o.custom_options_offset())))
        .filter_map(|(at, offset)| Some((at?, offset)).filter(|_| offset > 1))
}

fn place_of(table: &Table<'_>, field: VOffsetT) -> Option<usize> {
    let offset = usize::from(table.vtable().get(field));
    (offset != 0).then(|| table.loc() + offset)
}

fn word_at(bytes: &[u8], at: usize) -> usize {
    (bytes[at..].first_chunk()).map_or(0, |&word| u32::from_le_bytes(word) as usize)
}
