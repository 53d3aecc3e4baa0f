//! Honouring a format's width for text that is written in pieces.

use core::fmt::{self, Alignment, Write};

struct Counter(usize);

impl Write for Counter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.saturating_add(text.len());
        Ok(())
    }
}

/// Pads the ASCII text that `write` gives, as a string would be padded.
pub(crate) fn padded(
    f: &mut fmt::Formatter<'_>,
    write: &dyn Fn(&mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    let Some(width) = f.width() else {
        return write(f);
    };
    let mut len = Counter(0);
    write(&mut len)?;
    let padding = width.saturating_sub(len.0);
    let before = match f.align() {
        None | Some(Alignment::Left) => 0,
        Some(Alignment::Center) => padding / 2,
        Some(Alignment::Right) => padding,
    };
    let fill = f.fill();
    (0..before).try_for_each(|_| f.write_char(fill))?;
    write(f)?;
    (before..padding).try_for_each(|_| f.write_char(fill))
}
