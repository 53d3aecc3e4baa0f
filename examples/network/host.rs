//! The host as a machine: threads for cores, and an engine that copies as late as it may.

use std::thread;

use tileplan::transfer::Descriptor;

use crate::machine::{Byte, CORES, Machine, copy};

#[derive(Default)]
pub struct Host<'m> {
    started: Vec<(Descriptor<u32, 1>, &'m [Byte], &'m [Byte])>,
    pub descriptors_run: usize,
}

impl<'m> Machine<'m> for Host<'m> {
    fn start(
        &mut self,
        descriptors: impl IntoIterator<Item = Descriptor<u32, 1>>,
        source: &'m [Byte],
        destination: &'m [Byte],
    ) {
        let copies = descriptors
            .into_iter()
            .map(|descriptor| (descriptor, source, destination));
        self.started.extend(copies);
    }

    fn wait(&mut self) {
        self.descriptors_run += self.started.len();
        for (descriptor, source, destination) in self.started.drain(..) {
            for run in descriptor.runs() {
                let [from, to, len] = [run.source, run.destination, run.len].map(|n| n as usize);
                copy(&source[from..][..len], &destination[to..][..len]);
            }
        }
    }

    fn on_each_core(&mut self, job: impl Fn(usize) + Sync) {
        thread::scope(|scope| {
            let job = &job;
            for core in 1..CORES {
                scope.spawn(move || job(core));
            }
            job(0);
        });
    }
}

pub fn memory(bytes: usize) -> Vec<Byte> {
    std::iter::repeat_with(|| Byte::new(0))
        .take(bytes)
        .collect()
}
