//! Peak heap use, from an allocator that counts only while asked to.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// Bytes held and their peak, since counting began on this thread.
    static COUNT: Cell<Option<(isize, isize)>> = const { Cell::new(None) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn note(change: isize) {
    if let Some((held, peak)) = COUNT.get() {
        COUNT.set(Some((held + change, peak.max(held + change))));
    }
}

// SAFETY: every call goes to `System` unchanged, and `note` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        // SAFETY: the caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        // SAFETY: as in `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size as isize - layout.size() as isize);
        // SAFETY: `System` allocated the block with this layout.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The most bytes that `work` held at once on this thread, beyond what was held before.
pub fn peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    COUNT.set(Some((0, 0)));
    let value = work();
    (value, COUNT.take().map_or(0, |(_, peak)| peak as usize))
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    #[test]
    fn the_peak_is_what_was_held_at_once() {
        let ((), peak) = super::peak(|| {
            let mut kept = black_box(vec![1_u8; 1000]);
            drop(black_box(vec![0_u8; 5000]));
            kept.reserve_exact(2000);
            black_box(kept);
        });
        assert_eq!(peak, 6000);
    }
}
