//! A panic handler that stops the link if anything in the image can reach it.

// SAFETY: nothing defines the symbol, so no image that could call it exists.
unsafe extern "C" {
    safe fn a_panic_is_reachable() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    a_panic_is_reachable()
}
