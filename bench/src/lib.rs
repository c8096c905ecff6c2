//! What the in-process timers share. Each timer is a program in `src/bin` that prints its figures as one JSON object.

use std::time::Instant;

/// The allocator of the `sapwood` command, for rivals too.
pub use mimalloc::MiMalloc;

/// The texts of the UTF-8 files that the file named by the first argument lists, one to a line.
pub fn listed_sources() -> Vec<String> {
    let list = std::env::args().nth(1).expect("the first argument is a list of files");
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    read(&list).lines().map(read).collect()
}

/// The best time of each job, in seconds. The jobs take turns, so that a slow moment falls on them all.
pub fn race<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// Like [`race`], but takes each job's best time on each input and adds those up, which is steadier for short inputs.
/// Every round goes over all inputs, so that no job meets an input that the processor has just learnt.
pub fn race_over<I, const N: usize>(rounds: usize, inputs: &[I], mut jobs: [&mut dyn FnMut(&I); N]) -> [f64; N] {
    let mut best = [(); N].map(|()| vec![f64::INFINITY; inputs.len()]);
    for _ in 0..rounds {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            for (input, best) in inputs.iter().zip(best) {
                let start = Instant::now();
                job(input);
                *best = best.min(start.elapsed().as_secs_f64());
            }
        }
    }
    best.map(|times| times.iter().sum())
}
