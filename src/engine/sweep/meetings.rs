//! Every start at once: where a forward pass meets the backward one.
//!
//! The backward pass comes to the squares from the last to the first, and needs the forward layer
//! of each. Those are kept as far as memory allows, and the others are made again from them.

use super::Width;
use super::schedule::Stage;

/// More than this is not kept just to save one more forward pass.
const PLENTY: f64 = 256e6;

/// The forward pass that ends at one square.
pub(super) struct Meeting {
    pub(super) class: usize,
    /// The square's step.
    pub(super) at: usize,
    /// The layer that the pass starts from: the first, or one that was kept.
    pub(super) from: usize,
    /// The layers on its way that are kept for later passes, in order.
    pub(super) keeps: Vec<usize>,
}

/// A meeting at each class's mark, from the last to the first, and the most memory that they hold.
pub(super) fn plan(
    stages: &[Stage],
    marks: &[usize],
    width: Width,
    room: f64,
) -> (Vec<Meeting>, f64) {
    let mut marks: Vec<(usize, usize)> = marks.iter().copied().zip(0..).collect();
    marks.sort_unstable();
    // The ways to reach a state and to finish from it make up the whole, with those of its peers.
    let bytes = |stage: &Stage| {
        let bits = stages[0].bits - stage.bits - stage.states.max(1.0).log2() / 2.0;
        // A word of 32 bits, less what one step can gain, or else limbs.
        let exact = if bits < 22.0 { 4.0 } else { 8.0 * (bits / 48.0).ceil() };
        width.bytes().map_or(exact, |each| each as f64)
    };
    let size =
        |at: usize| stages[at].states * bytes(&stages[at]) + stages[at].profiles.bytes() as f64;
    let last = marks.last().map_or(0, |&(at, _)| at);
    let (mut forward, mut least) = (0.0_f64, 0.0_f64);
    for (index, stage) in stages[..=last].iter().enumerate() {
        if marks.binary_search_by_key(&index, |&(at, _)| at).is_ok() {
            let waiting =
                stages.get(index + 1).map_or(0.0, |next| next.states * stage.bytes(width));
            // Blocks are not quite full.
            least = least.max(1.1 * waiting + forward);
        }
        forward = forward.max(stage.peak(bytes(stage)));
        least = least.max(if marks.is_empty() { 0.0 } else { stage.peak(stage.bytes(width)) });
    }
    let (mut meetings, mut kept, mut most) = (Vec::new(), Vec::<usize>::new(), least);
    while let Some((at, class)) = marks.pop() {
        let from = kept.pop_if(|&mut own| own == at).or(kept.last().copied()).unwrap_or(0);
        let held: f64 = kept.iter().map(|&own| size(own)).sum();
        let passed =
            marks.iter().map(|&(at, _)| at).skip(marks.partition_point(|&(at, _)| at <= from));
        // Half of the room is left for the passes between these, and for the error of the sizes.
        let keeps = choose(passed.collect(), size, (room - least - held) / 2.0);
        most = most.max(least + held + keeps.iter().map(|&own| size(own)).sum::<f64>());
        kept.extend(&keeps);
        meetings.push(Meeting { class, at, from, keeps });
    }
    (meetings, most)
}

/// Evenly spaced layers among those `passed`, as many as fit in `room` and are worth keeping.
fn choose(passed: Vec<usize>, size: impl Fn(usize) -> f64, room: f64) -> Vec<usize> {
    let every = |stride: usize| passed.iter().copied().skip(stride - 1).step_by(stride);
    let fits = |stride: &usize| {
        let bytes: f64 = every(*stride).map(&size).sum();
        bytes <= room && (bytes <= PLENTY || every(*stride).count() <= 4 * passed.len().isqrt())
    };
    let mut strides = std::iter::successors(Some(1), |stride| Some(stride + 1 + stride / 4));
    every(strides.find(|stride| *stride > passed.len() || fits(stride)).unwrap_or(1)).collect()
}
