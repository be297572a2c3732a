//! The order in which the frontier search finishes the squares.

use super::net::Net;
use crate::engine::course::{Graph, Node, TERMINALS};

/// The order, of a few tried, whose frontier is cheapest. There is none if each has more than
/// `widest` squares on its frontier at some point.
pub(super) fn narrowest(net: &Net, graph: &Graph, widest: usize) -> Option<Vec<Node>> {
    let by_rows: Vec<Node> = graph.squares().collect();
    let mut by_columns = by_rows.clone();
    by_columns.sort_by_key(|&node| graph.square(node).col());
    let firsts = [by_rows.first(), by_rows.last(), by_columns.first(), by_columns.last()];
    let greedy: Vec<Vec<Node>> =
        firsts.into_iter().filter_map(|first| greedy(net, *first?, widest)).collect();
    let orders = [by_rows, by_columns].into_iter().chain(greedy);
    let costs = orders.filter_map(|order| Some((cost(net, &order, widest)?, order)));
    costs.min_by_key(|(cost, _)| *cost).map(|(_, order)| order)
}

/// The squares that are still linkable to `node`.
fn near(net: &Net, node: Node) -> impl Iterator<Item = Node> + '_ {
    net.live_arms(node).map(|(_, next)| next).filter(|next| !next.is_terminal())
}

/// A guess at the states met: each square of the frontier has three ways to be.
fn cost(net: &Net, order: &[Node], widest: usize) -> Option<u64> {
    let (mut is_met, mut width, mut cost) = (vec![false; net.len()], 0, 0_u64);
    for &node in order {
        for met in near(net, node).chain([node]) {
            width += usize::from(!std::mem::replace(&mut is_met[met], true));
        }
        cost = cost.saturating_add((width <= widest).then(|| 3_u64.pow(width as u32))?);
        width -= 1;
    }
    Some(cost)
}

/// Always finishes the square of the frontier that brings the fewest others into it, and the
/// oldest of those. This follows frames and corridors round their bends.
fn greedy(net: &Net, first: Node, widest: usize) -> Option<Vec<Node>> {
    let (mut is_met, mut frontier, mut order) = (vec![false; net.len()], vec![first], Vec::new());
    is_met[first] = true;
    while !frontier.is_empty() && frontier.len() <= widest {
        let growth =
            |&place: &usize| near(net, frontier[place]).filter(|&next| !is_met[next]).count();
        let node = frontier.remove((0..frontier.len()).min_by_key(growth)?);
        frontier
            .extend(near(net, node).filter(|&next| !std::mem::replace(&mut is_met[next], true)));
        order.push(node);
    }
    (order.len() + TERMINALS.len() == net.len()).then_some(order)
}
