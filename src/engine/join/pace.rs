//! How far along a cached search is.
//!
//! The share of tasks done says little: on 8×8, the first 0.4% of them fill the cache for the
//! rest, and take half the time. So the estimate follows two regularities that were measured on
//! boards of 48 to 64 squares, with caches large and small.
//!
//! - Pairs with the same later end share their states, and form a *group*. Its cost grows as the
//!   fourth power of how late the search passes that end, and falls with the end's neighbours.
//!   The first group also pays for the states that all groups share.
//! - Within a group, the work done grows as the logarithm of the tasks done.

use parking_lot::Mutex;

use super::split::Task;
use crate::engine::plan::Plan;
use crate::graph::Vertex;
use crate::graph::order::lines::Direction;

/// The cost of the shared states, and the least of any group, where a corner at the far end of
/// the board costs 1.
const SHARED: f64 = 0.5;
const LEAST: f64 = 0.01;

pub(super) struct Pace {
    groups: Vec<Group>,
    /// The index of each task's group.
    group_of: Vec<usize>,
    done: Mutex<Done>,
}

struct Group {
    later_end: Vertex,
    cost: f64,
    tasks: f64,
}

/// In tasks, parts of one included.
struct Done {
    by_task: Vec<f64>,
    by_group: Vec<f64>,
}

impl Pace {
    pub(super) fn new(plan: &Plan, direction: &Direction, tasks: &[&Task]) -> Self {
        let (vertices, mut groups) = (direction.inward.set(plan.vertices()), Vec::<Group>::new());
        let mut group_of = Vec::with_capacity(tasks.len());
        for task in tasks {
            let [later_end, _] = direction.passing_order(plan.pairs()[task.pair].ends);
            if groups.last().is_none_or(|group| group.later_end != later_end) {
                let lateness = (vertices & later_end.before()).len() as f64 / vertices.len() as f64;
                let exits = (direction.layout.moves(later_end) & vertices).len().max(2) as f64;
                let base = if groups.is_empty() { SHARED } else { LEAST };
                groups.push(Group {
                    later_end,
                    cost: base + lateness.powi(4) * 2.0 / exits,
                    tasks: 0.0,
                });
            }
            let last = groups.len() - 1;
            groups[last].tasks += 1.0;
            group_of.push(last);
        }
        let done = Done { by_task: vec![0.0; tasks.len()], by_group: vec![0.0; groups.len()] };
        Self { groups, group_of, done: Mutex::new(done) }
    }

    /// Hears that this share of a task is done.
    pub(super) fn advance(&self, task: usize, share: f64) {
        let mut done = self.done.lock();
        done.by_group[self.group_of[task]] +=
            share - std::mem::replace(&mut done.by_task[task], share);
    }

    /// The share of this run's work that is done.
    pub(super) fn share(&self) -> f64 {
        let done = self.done.lock();
        let paid =
            |(group, tasks): (&Group, &f64)| group.cost * tasks.ln_1p() / group.tasks.ln_1p();
        let whole: f64 = self.groups.iter().map(|group| group.cost).sum();
        self.groups.iter().zip(&done.by_group).map(paid).sum::<f64>() / whole
    }
}
