//! Runs a network row by row.
