//! *No way back.* If some squares are reached from the start only through one other, a path that
//! enters them cannot leave, so it ends among them. Squares that are not reached at all leave no
//! tour.

use super::net::{Conflict, Link, Net, Status};
use crate::graph::Vertex;

/// Applies the rule to the path from the terminal `from`, and bars links of the terminal `to`.
pub(super) fn prune(net: &mut Net, from: Vertex, to: Vertex) -> Result<(), Conflict> {
    // A depth-first search numbers the vertices from 1, so that each subtree is a range of times.
    let (mut times, mut time) = (vec![0; net.len()], 1);
    times[from] = time;
    let (mut may_end, mut last_cut) = (0..=u32::MAX, to);
    // Each vertex on the way down, its next arm, and the earliest time that its subtree leads to.
    let mut way: Vec<(Vertex, usize, u32)> = vec![(from, 0, time)];
    while let Some((vertex, arm, earliest)) = way.last_mut() {
        if let Some(&(link, next)) = net.arms(*vertex).get(*arm) {
            *arm += 1;
            if next == to || net.status(link) == Status::Barred {
                continue;
            } else if times[next] == 0 {
                time += 1;
                times[next] = time;
                way.push((next, 0, time));
            } else {
                *earliest = times[next].min(*earliest);
            }
            continue;
        }
        let (vertex, earliest) = (*vertex, *earliest);
        way.pop();
        let Some((parent, _, parents_earliest)) = way.last_mut() else { break };
        *parents_earliest = earliest.min(*parents_earliest);
        // The subtree just left is reached only through its parent.
        if earliest >= times[*parent] {
            if times[vertex] > *may_end.start() {
                last_cut = vertex;
            }
            may_end = times[vertex].max(*may_end.start())..=time.min(*may_end.end());
        }
    }
    if let Some(unreached) =
        Vertex::all(net.len()).find(|&vertex| vertex != to && times[vertex] == 0)
    {
        return Err(Conflict(unreached));
    }
    let (kept, lost): (Vec<(Link, Vertex)>, Vec<_>) =
        net.live_arms(to).partition(|&(_, gate)| may_end.contains(&times[gate]));
    if kept.is_empty() || lost.iter().any(|&(link, _)| net.status(link) == Status::Taken) {
        return Err(Conflict(last_cut));
    }
    lost.into_iter().for_each(|(link, _)| net.bar(link));
    Ok(())
}
