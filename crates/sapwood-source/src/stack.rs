/// Stack that must be left on entry: enough for any work between two calls of [`grow_stack`], unoptimised too.
const RED_ZONE: usize = if cfg!(debug_assertions) { 256 * 1024 } else { 64 * 1024 };
const SEGMENT: usize = 4 * 1024 * 1024;

/// Runs `step`, on a fresh stack segment if this thread's stack is nearly used up.
///
/// Every function that recurses as deeply as its input nests calls this once per level, so that no input can overflow
/// the stack, however small the thread's is.
#[inline(always)]
pub fn grow_stack<R>(step: impl FnOnce() -> R) -> R {
    if stacker::remaining_stack().is_some_and(|left| left >= RED_ZONE) { step() } else { on_new_segment(step) }
}

#[cold]
#[inline(never)]
fn on_new_segment<R>(step: impl FnOnce() -> R) -> R {
    stacker::grow(SEGMENT, step)
}
