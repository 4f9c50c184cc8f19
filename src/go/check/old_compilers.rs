//! What the checker does only for compilers before Go 1.21. For today's Go, every seam here answers no or `None`.

use super::dialect::Dialect;
use super::initialization::{Initializer, InitializerSorter, Variables, needs, variable};
use crate::diagnostic::{Kind, Result};
use crate::go::tree::Expr;
use crate::message::message;
use crate::runtime::{OldChecker, OldEscape, OldFrontEnd, OldInliner, OldOrder};

/// Whether `var a, b = x, y` in a function is compiled as two assignments, one after the other.
pub(super) fn splits_declarations(target: &Dialect) -> bool {
    target.has(OldFrontEnd::SplitsDeclarations)
}

/// Whether the model does not know what a `goto` costs the inliner, or what it does to escape analysis.
pub(super) fn lacks_goto(target: &Dialect) -> bool {
    target.has(OldInliner::KnownWithinBounds)
}

/// Whether `(*T).Method(x)` is treated as the call of an unknown function value, which makes `x` escape.
pub(super) fn calls_method_expressions_indirectly(target: &Dialect) -> bool {
    target.has(OldEscape::MissesMethodExpressions)
}

/// Whether `for _, v := range p` panics on a nil `*[0]T`, although the loop reads no element.
pub(super) fn range_addresses_first_element(target: &Dialect) -> bool {
    target.has(OldChecker::RangeAddressesFirstElement)
}

/// Whether a `switch` compares its subject with each case as `==` would, whatever types the other cases have.
pub(super) fn compares_switch_cases_separately(target: &Dialect) -> bool {
    target.has(OldChecker::ComparesSwitchCasesSeparately)
}

/// The order of the package's initializers before Go 1.13, or `None` on a later release. `forward` lists what each
/// initializer depends on, in the order of the mentions.
///
/// Those compilers go through the variables in source order, and initialize each one right after the variables that it
/// depends on (`init1` in `gc/sinit.go`):
///
/// ```go
/// var a = f(c) // the old order is c, a, b, and today's is b, c, a
/// var b = g()
/// var c = h()
/// ```
///
/// They don't visit the statements of a called function in source order, and the model does not follow their order. So
/// it also tries the mentions in functions backwards, and refuses the program if that moves an initializer with a call.
pub(super) fn initialization_order(
    sorter: &mut InitializerSorter<'_>,
    all: &[Initializer],
    forward: &[Vec<usize>],
    target: &Dialect,
) -> Result<Option<Vec<usize>>> {
    if !target.has(OldOrder::InitializesDepthFirst) {
        return Ok(None);
    }
    let mut reordered = Vec::new();
    for initializer in all {
        let mut variables = Variables::default();
        for value in &initializer.values {
            sorter.tree.walk(*value, &mut |node| variables.extend(sorter.tree.kind_at(node).and_then(variable)));
        }
        variables.extend(sorter.reach(&initializer.values, &[], initializer.span)?.variables.into_iter().rev());
        reordered.push(variables);
    }
    let (order, other) = (depth_first(forward), depth_first(&needs(all, &reordered)));
    let computed = |index: &&usize| !all[**index].values.iter().all(|value| sorter.is_static(*value));
    let calls =
        |index: &usize| all[*index].values.iter().any(|value| sorter.tree.any(*value, &Expr::is_written_as_call));
    let pairs = order.iter().filter(computed).zip(other.iter().filter(computed));
    match pairs.filter(|(a, b)| a != b).map(|(index, _)| index).find(|index| calls(index)) {
        Some(index) => Err(Kind::Undecidable
            .at(all[*index].span, message!(error.old_initialization))
            .hint(message!(hint.declare_in_order))),
        None => Ok(Some(order)),
    }
}

/// Sorts initializers by taking each in source order, right after those that it `needs`. There must be no cycle.
fn depth_first(needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; needs.len()]);
    let mut waiting: Vec<_> = (0..needs.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, is_ready)) = waiting.pop() {
        if is_ready {
            order.push(index);
        } else if !std::mem::replace(&mut seen[index], true) {
            waiting.push((index, true));
            waiting.extend(needs[index].iter().rev().map(|other| (*other, false)));
        }
    }
    order
}
