//! The provenance graph: which version was made from which, and by what steps.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::ChangeKind;
use crate::ledger::{Ledger, StoredVersion};

/// An edge of many hand edits names the first of them, and counts the rest.
const NAMED_EDITS: usize = 12;

/// The numbered versions, and the steps that lead from one to another.
#[derive(Serialize, ToSchema)]
pub struct Graph {
    pub(crate) nodes: Vec<GraphNode>,
    pub(crate) edges: Vec<GraphEdge>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct GraphNode {
    pub version: Uuid,
    pub name: String,
    pub table: String,
    pub rows: usize,
    pub columns: usize,
    pub current: bool,
    pub origin: ChangeKind,
    pub change: usize,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct GraphEdge {
    pub from: Uuid,
    pub to: Uuid,
    pub change: usize,
    pub steps: Vec<String>,
}

impl Graph {
    pub(crate) fn new(ledger: &Ledger) -> Self {
        let current = &ledger.head().tables;
        let by_id: HashMap<_, _> = ledger.versions.iter().map(|v| (v.id, &**v)).collect();
        // Edits in a row share a name and a node, which shows the current one, or else the last.
        let mut shown: HashMap<String, &StoredVersion> = HashMap::new();
        for version in ledger.versions.iter().filter(|v| v.number.is_some()) {
            let slot = shown.entry(version.name()).or_insert(version);
            if !current.contains(&slot.id) {
                *slot = version;
            }
        }
        let mut versions: Vec<_> = shown.values().copied().collect();
        versions.sort_by_key(|version| (version.change, &version.table));

        let (mut nodes, mut edges) = (Vec::new(), Vec::new());
        for version in versions {
            let origin = ChangeKind::of(&ledger.changes[version.change].action);
            let (sources, mut steps) = trace_sources(version, &by_id);
            if origin == ChangeKind::Edit && steps.len() > NAMED_EDITS + 1 {
                let rest = steps.split_off(NAMED_EDITS).len();
                steps.push(format!("And {rest} more edits."));
            }
            edges.extend(sources.iter().map(|source| GraphEdge {
                from: shown[source].id,
                to: version.id,
                change: version.change,
                steps: steps.clone(),
            }));
            nodes.push(GraphNode {
                version: version.id,
                name: version.name(),
                table: version.table.clone(),
                rows: version.cells.height(),
                columns: version.cells.width(),
                current: current.contains(&version.id),
                origin,
                change: version.change,
            });
        }
        Graph { nodes, edges }
    }
}

/// Follows a version back to the names of other nodes, gathering the steps on the way.
fn trace_sources(
    version: &StoredVersion,
    by_id: &HashMap<Uuid, &StoredVersion>,
) -> (Vec<String>, Vec<String>) {
    let (mut sources, mut within) = (Vec::new(), vec![version]);
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some(later) = within.get(next).copied() {
        next += 1;
        let unseen = later.sources.iter().filter(|id| seen.insert(**id));
        for source in unseen.filter_map(|id| by_id.get(id)) {
            let name = source.name();
            if source.number.is_none() || name == version.name() {
                within.push(source);
            } else if !sources.contains(&name) {
                sources.push(name);
            }
        }
    }
    within.sort_by_key(|version| version.change);
    let steps = within.iter().flat_map(|version| version.steps.clone());
    (sources, steps.collect())
}
