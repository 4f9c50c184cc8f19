//! Picks the recorded facts that hold for one instance of a library function.

use super::Build;
use crate::go::library::{self, Routine};
use crate::go::tree::{Callee, Dictionary, Expr, ExprKind, FuncId, Function, Tree};
use crate::go::types::Types;
use crate::runtime::LibraryFeature;

/// Whether the elements that a parameter of `func` stands for hold pointers.
pub(super) fn works_on_pointers(tree: &Tree, types: &Types, func: FuncId, param: usize) -> bool {
    let function = &tree[func];
    let is_element = param == 1 && &*function.name == "slices.BinarySearchFunc";
    let Some(param) = function.params.get(param) else { return false };
    let takes_slices = function.routine().is_some_and(|routine| routine.declaration.contains("(...S)"));
    let peel = |ty| if types.shape(ty).is_slice() { types.element(ty) } else { ty };
    let element = if is_element { tree[*param].ty } else { peel(tree[*param].ty) };
    types.layout(if takes_slices { peel(element) } else { element }).pointers
}

/// `sort.Ints` passes its slice on to an instance of `slices.Sort`. Where it is inlined, the compiler knows what that
/// instance does with the slice only if the program asks for the same one.
pub(super) fn sort_behind(
    tree: &Tree,
    types: &Types,
    func: FuncId,
    build: Build,
    is_inlined: bool,
) -> Option<&'static Routine> {
    let sorted = |function: &Function| types.underlying(tree[function.params[0]].ty);
    if !matches!(&*tree[func].name, "sort.Ints" | "sort.Strings" | "sort.Float64s")
        || !build.has(LibraryFeature::SortCallsSlices)
    {
        return None;
    }
    if !is_inlined {
        return library::routine("slices.Sort");
    }
    let mut functions = (0..).map(FuncId).zip(&tree.functions);
    let (instance, _) =
        functions.find(|(_, other)| &*other.name == "slices.Sort" && sorted(other) == sorted(&tree[func]))?;
    // Generic code, such as `slices.Sorted`, asks for an instance of another shape.
    let asks = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Func(named) | ExprKind::Call { callee: Callee::Static(named), .. }
            if named.func == instance && !matches!(named.dictionary, Dictionary::Derived))
    };
    tree[instance].routine().filter(|_| tree.exprs.iter().any(asks))
}
