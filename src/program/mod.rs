//! A plan as bytes for flash.
