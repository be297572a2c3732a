//! Which engine a count will use, and what it will take.

/// A way to count. All give the same answers.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever should be the fastest
    #[default]
    Auto,
    /// Move by move, in little memory
    Walk,
    /// With no pruning, to check the others
    Naive,
    /// Square by square, with a count for each state of the frontier: for any length
    Sweep,
}

/// What a count will take. The figures of a sweep are estimates, mostly right within a factor of two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The engine that will run, or `Auto` if the answer needs no search, or that of clues or of a
    /// checkpoint's own tasks.
    pub engine: Engine,
    /// How many times a sweep crosses the board.
    pub passes: usize,
    /// About the states of all those passes.
    pub states: Option<u64>,
    /// About the most bytes that they hold.
    pub memory: Option<u64>,
    /// About the most bytes that they have in the scratch folder.
    pub disk: u64,
    /// The tasks that a checkpoint divides them into, and so the most shards that have any work.
    pub tasks: Option<usize>,
    /// About the seconds that they take on one thread.
    pub seconds: f64,
}

impl Forecast {
    pub(super) fn unknown(engine: Engine) -> Self {
        Self { engine, passes: 0, states: None, memory: None, disk: 0, tasks: None, seconds: 0.0 }
    }

    /// The forecast of this count, done so many times.
    pub(super) fn times(self, rounds: usize) -> Self {
        std::iter::repeat_n(self, rounds).fold(Self::unknown(self.engine), Self::plus)
    }

    /// The forecast of this count and then another. The engine is that of the first to need one.
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            engine: if self.engine == Engine::Auto { other.engine } else { self.engine },
            passes: self.passes + other.passes,
            states: self.states.into_iter().chain(other.states).reduce(u64::saturating_add),
            memory: self.memory.max(other.memory),
            disk: self.disk.max(other.disk),
            tasks: None,
            seconds: self.seconds + other.seconds,
        }
    }
}
