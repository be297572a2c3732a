//! A count as tasks that share nothing: one for each residue of its answer.

use num_bigint::BigUint;

use super::choice::settled;
use super::jobs::{Jobs, Starts};
use super::sweeps::{Sweeps, require_rows};
use super::{Engine, Forecast, Rows};
use crate::engine::sweep::{Crossing, Means, Moduli, Modulus, Schedule, Width};
use crate::run::error::Error;

/// The residues are the widest that keep a layer within about this many bytes.
const MODEST: f64 = 256e6;

/// The tasks of a count. They depend on its rows alone, and not on the machine or its memory.
pub(crate) struct Tasks {
    pub(crate) rows: Rows,
    pub(crate) moduli: Moduli,
    /// The memory that was free before the schedules took their part of it.
    bytes: usize,
    source: Source,
}

enum Source {
    /// The numbers, which needed no search.
    Settled(Vec<BigUint>),
    Sweeping(Sweeps),
}

impl Tasks {
    /// With the `planned` moduli, if there are any.
    pub(crate) fn new(rows: &Rows, planned: Option<&Moduli>, means: Means) -> Result<Self, Error> {
        let Rows { question, by } = rows;
        require_rows(question, *by, means)?;
        let (moduli, source) = match settled(question, *by, means)? {
            Some(counts) => {
                (Moduli::new(Width::NARROWEST, 1), Source::Settled(rows.numbers(&counts)))
            }
            None => {
                let jobs = Jobs::new(question, *by, Starts::Together)?;
                let width = match planned.map_or(means.width, Moduli::width) {
                    Width::Exact => {
                        Schedule::width_within(MODEST, &jobs.jobs[jobs.jobs.len() - 1], means)?
                    }
                    width => width,
                };
                let sweeps = Sweeps::one(jobs, &[width], means)?;
                (sweeps.moduli.clone(), Source::Sweeping(sweeps))
            }
        };
        let moduli = planned.cloned().or(moduli).expect("residues have moduli");
        Ok(Self { rows: rows.clone(), moduli, bytes: means.bytes, source })
    }

    pub(crate) fn forecast(&self, means: Means) -> Forecast {
        let Source::Sweeping(sweeps) = &self.source else { return Forecast::unknown(Engine::Auto) };
        let mut forecast = sweeps.forecast();
        if means.has_scratch {
            // A saved layer stays until the next one is whole.
            forecast.disk += (2.0 * sweeps.widest) as u64;
        }
        Forecast { tasks: Some(self.moduli.list().len()), ..forecast }
    }

    /// The numbers of the rows, modulo `modulus`. `report` hears what share of that is done.
    pub(crate) fn residues(
        &mut self,
        modulus: Modulus,
        means: Means,
        crossing: Crossing,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<u64>, Error> {
        match &mut self.source {
            Source::Settled(numbers) => Ok(numbers.iter().map(|n| modulus.reduce(n)).collect()),
            Source::Sweeping(sweeps) => {
                sweeps.residues(modulus, Means { bytes: self.bytes, ..means }, crossing, report)
            }
        }
    }
}
