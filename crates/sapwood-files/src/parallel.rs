use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::SourceFile;

/// The number of threads that this process can usefully run.
pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Does `work` for each file on up to `jobs` threads, and hands the results to `deliver` in the order of `files`, each
/// as soon as those before it are done.
///
/// Each thread makes one `state` and keeps it from file to file. Returns those states, for totals. Only an error from
/// `deliver` ends the work early.
pub fn for_each<S: Send, T: Send, E: Send>(
    files: &[SourceFile],
    jobs: usize,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &SourceFile) -> T + Sync,
    deliver: impl FnMut(&SourceFile, T) -> Result<(), E> + Send,
) -> Result<Vec<S>, E> {
    let jobs = jobs.min(files.len()).max(1);
    let order = schedule(files, jobs);
    let taken = AtomicUsize::new(0);
    let queue = Mutex::new(Queue { next: 0, early: BTreeMap::new(), deliver, outcome: Ok(()) });
    let worker = || {
        let mut state = state();
        while let Some(&index) = order.get(taken.fetch_add(1, Relaxed)) {
            let result = work(&mut state, &files[index]);
            if !queue.lock().is_ok_and(|mut queue| queue.accept(files, index, result)) {
                break;
            }
        }
        state
    };
    // The caller works too, so one job starts no thread. A thread that the system refuses only makes the work slower.
    let states = thread::scope(|scope| {
        let others: Vec<_> = (1..jobs).map_while(|_| thread::Builder::new().spawn_scoped(scope, worker).ok()).collect();
        let mut states = vec![worker()];
        states.extend(
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        states
    });
    queue.into_inner().expect("a panic has already been passed on").outcome.map(|()| states)
}

/// The order in which to start files: path order, so that results flow, but first those large enough to keep one thread
/// busy after the others have finished.
fn schedule(files: &[SourceFile], jobs: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..files.len()).collect();
    if jobs > 1 {
        let large = files.iter().map(|file| file.size).sum::<u64>() / (jobs as u64 * 64);
        order.sort_by_key(|&index| Reverse(files[index].size.max(large)));
    }
    order
}

/// Holds results until it is their turn.
struct Queue<T, D, E> {
    next: usize,
    early: BTreeMap<usize, T>,
    deliver: D,
    outcome: Result<(), E>,
}

impl<T, D: FnMut(&SourceFile, T) -> Result<(), E>, E> Queue<T, D, E> {
    /// Returns whether more results are wanted.
    fn accept(&mut self, files: &[SourceFile], index: usize, result: T) -> bool {
        self.early.insert(index, result);
        while self.outcome.is_ok()
            && let Some(result) = self.early.remove(&self.next)
        {
            self.outcome = (self.deliver)(&files[self.next], result);
            self.next += 1;
        }
        self.outcome.is_ok()
    }
}
