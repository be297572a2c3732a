//! Orders that keep linked vertices near each other, on a graph of any size.

use crate::graph::{Graph, Vertex};

/// The place of a vertex along Morton's curve: the bits of its row and its column, interleaved.
pub(crate) fn along_curve(graph: &Graph, vertex: Vertex) -> u32 {
    let spread =
        |line: u16| (0..16).map(|bit| (u32::from(line) >> bit & 1) << (2 * bit)).sum::<u32>();
    spread(graph.square(vertex).row()) << 1 | spread(graph.square(vertex).col())
}

/// A key that puts the vertices in order of their distance from `centre`.
#[inline]
pub(crate) fn distance_from(graph: &Graph, centre: Vertex) -> impl Fn(Vertex) -> u32 + '_ {
    let centre = graph.square(centre);
    move |vertex| {
        let square = graph.square(vertex);
        let gaps = [square.row().abs_diff(centre.row()), square.col().abs_diff(centre.col())];
        gaps.into_iter().map(|gap| u32::from(gap).pow(2)).sum()
    }
}

/// The order, of a few tried, in which it is cheapest to finish the vertices one by one. There is
/// none if each has more than `widest` on its frontier at some point. Only the links that `near`
/// gives count.
pub(crate) fn narrowest<I: Iterator<Item = Vertex>>(
    graph: &Graph,
    near: impl Fn(Vertex) -> I + Copy,
    widest: usize,
) -> Option<Vec<Vertex>> {
    let by_rows: Vec<Vertex> = graph.vertices().collect();
    let mut by_columns = by_rows.clone();
    by_columns.sort_by_key(|&vertex| graph.square(vertex).col());
    let firsts = [by_rows.first(), by_rows.last(), by_columns.first(), by_columns.last()];
    let greedy: Vec<Vec<Vertex>> =
        firsts.into_iter().filter_map(|first| greedy(graph, near, *first?, widest)).collect();
    let orders = [by_rows, by_columns].into_iter().chain(greedy);
    let costs = orders.filter_map(|order| Some((cost(&order, near, widest)?, order)));
    costs.min_by_key(|(cost, _)| *cost).map(|(_, order)| order)
}

/// A guess at the states met: each vertex of the frontier has three ways to be.
fn cost<I: Iterator<Item = Vertex>>(
    order: &[Vertex],
    near: impl Fn(Vertex) -> I,
    widest: usize,
) -> Option<u64> {
    let (mut is_met, mut width, mut cost) = (vec![false; order.len()], 0, 0_u64);
    for &vertex in order {
        for met in near(vertex).chain([vertex]) {
            width += usize::from(!std::mem::replace(&mut is_met[met], true));
        }
        cost = cost.saturating_add((width <= widest).then(|| 3_u64.pow(width as u32))?);
        width -= 1;
    }
    Some(cost)
}

/// Always finishes the vertex of the frontier that brings the fewest others into it, and the
/// oldest of those. This follows frames and corridors round their bends.
fn greedy<I: Iterator<Item = Vertex>>(
    graph: &Graph,
    near: impl Fn(Vertex) -> I,
    first: Vertex,
    widest: usize,
) -> Option<Vec<Vertex>> {
    let (mut is_met, mut frontier, mut order) = (vec![false; graph.len()], vec![first], Vec::new());
    is_met[first] = true;
    while !frontier.is_empty() && frontier.len() <= widest {
        let growth = |&place: &usize| near(frontier[place]).filter(|&next| !is_met[next]).count();
        let vertex = frontier.remove((0..frontier.len()).min_by_key(growth)?);
        frontier.extend(near(vertex).filter(|&next| !std::mem::replace(&mut is_met[next], true)));
        order.push(vertex);
    }
    (order.len() == graph.len()).then_some(order)
}
