//! The order in which the compiler looks at functions.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::go::ir::{Callee, FuncId, Op, Program};
use crate::go::walk::walk_exprs;

/// Functions that refer to each other, directly or not.
pub(super) struct Group {
    pub(super) members: Vec<FuncId>,
    pub(super) recursive: bool,
}

/// Every group, after all those that it refers to.
pub(super) fn bottom_up(program: &Program) -> Vec<Group> {
    let mut graph = DiGraph::<(), ()>::new();
    program.functions.iter().for_each(|_| _ = graph.add_node(()));
    for (caller, function) in program.functions.iter().enumerate() {
        walk_exprs(&function.body, |expr| {
            if let Op::Func(callee) | Op::Call(Callee::Static(callee)) | Op::Bind(Callee::Static(callee)) = expr.op {
                graph.add_edge(NodeIndex::new(caller), NodeIndex::new(callee.0), ());
            }
        });
    }
    let group = |nodes: Vec<NodeIndex>| Group {
        recursive: nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]),
        members: nodes.into_iter().map(|node| FuncId(node.index())).collect(),
    };
    kosaraju_scc(&graph).into_iter().map(group).collect()
}
