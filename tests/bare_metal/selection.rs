//! Building part of an image, as chosen by an environment variable.

/// Whether `choice` takes in `name`. No choice, or `all`, takes in everything.
pub const fn selects(choice: Option<&str>, name: &str) -> bool {
    match choice {
        Some(choice) => is_same(choice, "all") || is_same(choice, name),
        None => true,
    }
}

/// Whether `choice` takes in any of `names`. A misspelt one would leave the image empty.
pub const fn selects_any(choice: Option<&str>, names: &[&str]) -> bool {
    match names {
        [name, rest @ ..] => selects(choice, name) || selects_any(choice, rest),
        [] => false,
    }
}

const fn is_same(one: &str, other: &str) -> bool {
    let (mut one, mut other) = (one.as_bytes(), other.as_bytes());
    while let ([first, rest @ ..], [other_first, other_rest @ ..]) = (one, other) {
        if *first != *other_first {
            return false;
        }
        (one, other) = (rest, other_rest);
    }
    one.is_empty() && other.is_empty()
}
