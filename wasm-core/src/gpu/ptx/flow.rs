//! Post-dominators, by Cooper, Harvey and Kennedy's iteration on the reversed control-flow graph.

use super::kernel::{Action, FUNCTION_END, Instruction, Pc};

/// Sets `rejoin` and `is_endless` in one function's `code`, which starts at `start`.
pub fn find_rejoins(code: &mut [Instruction], start: Pc) {
    let end = code.len();
    let successors = |(at, instruction): (usize, &Instruction)| {
        let jumps: Vec<usize> = match &instruction.action {
            Action::Branch(targets) => targets.iter().map(|target| (target - start) as usize).collect(),
            // A failed assertion ends the run, so it should not keep the other lanes from rejoining.
            Action::Trap => Vec::new(),
            Action::Return | Action::Exit => vec![end],
            _ => return vec![at + 1],
        };
        jumps.into_iter().chain(instruction.guard.is_some().then_some(at + 1)).collect()
    };
    let successors: Vec<Vec<usize>> = code.iter().enumerate().map(successors).collect();
    let order = postorder_from_end(&successors);
    let mut rank = vec![0; end + 1];
    order.iter().enumerate().for_each(|(position, node)| rank[*node] = position);

    let mut dominator: Vec<Option<usize>> = vec![None; end + 1];
    dominator[end] = Some(end);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &node in order.iter().rev().skip(1) {
            let meet = |mut a: usize, mut b: usize| {
                while a != b {
                    let lower = if rank[a] < rank[b] { &mut a } else { &mut b };
                    *lower = dominator[*lower].unwrap_or(end);
                }
                a
            };
            let found = successors[node].iter().copied().filter(|next| dominator[*next].is_some()).reduce(meet);
            changed |= std::mem::replace(&mut dominator[node], found) != found;
        }
    }
    for (instruction, dominator) in code.iter_mut().zip(dominator) {
        instruction.is_endless = dominator.is_none();
        instruction.rejoin = dominator.filter(|node| *node != end).map_or(FUNCTION_END, |node| start + node as Pc);
    }
    // A trap is still a way out, and so may a call be.
    let mut leaving: Vec<usize> =
        (0..end).filter(|at| matches!(code[*at].action, Action::Trap | Action::Call { .. })).collect();
    let predecessors = predecessors(&successors);
    while let Some(node) = leaving.pop() {
        code[node].is_endless = false;
        leaving.extend(predecessors[node].iter().filter(|before| std::mem::take(&mut code[**before].is_endless)));
    }
}

fn predecessors(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len() + 1];
    for (node, nexts) in successors.iter().enumerate() {
        nexts.iter().for_each(|next| predecessors[*next].push(node));
    }
    predecessors
}

fn postorder_from_end(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut unvisited, end) = (predecessors(successors), successors.len());
    let (mut order, mut path, mut seen) = (Vec::new(), vec![end], vec![false; end]);
    while let Some(&node) = path.last() {
        match unvisited[node].pop() {
            Some(before) if !std::mem::replace(&mut seen[before], true) => path.push(before),
            Some(_) => {}
            None => order.extend(path.pop()),
        }
    }
    order
}
