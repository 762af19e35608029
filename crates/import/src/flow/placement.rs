//! Decides at which node each column is computed, and how long it is kept.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{ColId, Def, Flow, Kind, Labelled, NodeId};

/// What happens to the columns at one node.
#[derive(Default)]
pub(super) struct Duties {
    /// Those that it shows.
    pub shown: Labelled,
    /// Those that it computes, each after what it reads.
    pub made: Vec<ColId>,
    /// Those that must be there after it, shown or not.
    pub kept: BTreeSet<ColId>,
}

/// The nodes that the outputs need.
pub(super) type Placement = BTreeMap<NodeId, Duties>;

impl Flow {
    pub(super) fn inputs(&self, node: NodeId) -> Vec<NodeId> {
        match &self[node].kind {
            Kind::Reshape(inputs, _) => inputs.clone(),
            _ => self.parent(node).into_iter().collect(),
        }
    }

    /// The nodes that the outputs come from, and the columns that have a bearing on them.
    fn reach(&self, outputs: &[NodeId]) -> (BTreeSet<NodeId>, HashSet<ColId>) {
        let shown = |node: &NodeId| self[*node].columns.iter().map(|(_, id)| *id);
        let (mut nodes, mut useful, mut seen) = (BTreeSet::new(), HashSet::new(), HashSet::new());
        let mut open_nodes = outputs.to_vec();
        let mut open: Vec<(ColId, bool)> = outputs
            .iter()
            .flat_map(shown)
            .map(|id| (id, true))
            .collect();
        while !open.is_empty() || !open_nodes.is_empty() {
            if let Some(node) = open_nodes.pop().filter(|node| nodes.insert(*node)) {
                open_nodes.extend(self.inputs(node));
                open.extend(shown(&node).map(|id| (id, false)));
                let read = match &self[node].kind {
                    Kind::Rows(_, change) => change.reads(),
                    _ => self[node].reads.clone(),
                };
                open.extend(read.into_iter().map(|id| (id, true)));
            }
            if let Some((id, is_useful)) = open.pop().filter(|entry| seen.insert(*entry)) {
                useful.extend(is_useful.then_some(id));
                open.extend(self[id].def.reads().into_iter().map(|id| (id, true)));
                if let Def::Lookup { other, .. } = self[id].def {
                    open_nodes.push(other);
                    open.extend(shown(&other).map(|id| (id, true)));
                }
            }
        }
        (nodes, useful)
    }

    pub(super) fn place(&self, outputs: &[NodeId]) -> Placement {
        let (nodes, useful) = self.reach(outputs);
        let mut placement = Placement::new();
        for node in nodes {
            // How pandas reads a column is not worth a step if nothing comes of the column.
            let shown = self[node].columns.iter().map(|(label, id)| {
                (
                    label.clone(),
                    self[*id]
                        .typed
                        .filter(|_| !useful.contains(id))
                        .unwrap_or(*id),
                )
            });
            let shown: Labelled = shown.collect();
            placement.entry(node).or_default().shown = shown.clone();
            if let Kind::Rows(parent, change) = &self[node].kind {
                change
                    .reads()
                    .into_iter()
                    .for_each(|id| self.keep(&mut placement, *parent, id));
            }
            shown
                .into_iter()
                .for_each(|(_, id)| self.keep(&mut placement, node, id));
        }
        placement
    }

    fn keep(&self, placement: &mut Placement, node: NodeId, id: ColId) {
        self.provide(placement, node, id);
        placement.entry(node).or_default().kept.insert(id);
    }

    /// Sees to it that the column is there at some point of the node.
    fn provide(&self, placement: &mut Placement, node: NodeId, id: ColId) {
        let has = |node: &NodeId| {
            let is_given = matches!(self[id].def, Def::Given) && self[id].rows == *node;
            is_given
                || placement
                    .get(node)
                    .is_some_and(|it| it.made.contains(&id) || it.kept.contains(&id))
        };
        let line: Vec<NodeId> =
            std::iter::successors(Some(node), |node| self.parent(*node)).collect();
        let on_its_rows = || {
            line.iter()
                .position(|node| self[*node].rows == self[id].rows)
        };
        let maker = line.iter().position(has).or_else(on_its_rows);
        let Some(at) = maker else { return };
        if !has(&line[at]) {
            self[id]
                .def
                .reads()
                .into_iter()
                .for_each(|read| self.provide(placement, line[at], read));
            placement.entry(line[at]).or_default().made.push(id);
        }
        for node in line[..=at].iter().skip(1) {
            placement.entry(*node).or_default().kept.insert(id);
        }
    }
}
