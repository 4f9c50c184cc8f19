//! Helps to pick the right recorded facts for a call of a library function. The facts are a function's inlining cost
//! and its leaks, as the real compiler has reported them. It also says where the result of an inlined call is.

use rustc_hash::FxHashMap;

use super::Build;
use super::escape::Escapes;
use crate::go::library::{self, Routine};
use crate::go::tree::{Callee, Dictionary, Expr, ExprId, ExprKind, FuncId, Function, Tree};
use crate::go::types::Types;
use crate::runtime::{BackingFeature, InlinerFeature, LibraryFeature};
use crate::trace::Residence;

/// Whether the elements that `func` works on hold pointers, judging by its parameter with the position `param`. A
/// generic function has one set of facts for such elements, and one for elements without pointers.
pub(super) fn works_on_pointers(tree: &Tree, types: &Types, func: FuncId, param: usize) -> bool {
    let function = &tree[func];
    // The target in `slices.BinarySearchFunc(s, target, cmp)` is a single value, even if its type is a slice.
    let is_element = param == 1 && &*function.name == "slices.BinarySearchFunc";
    let Some(param) = function.params.get(param) else { return false };
    // The parameter of `slices.Concat` is a slice of slices, so its elements are two levels down.
    let takes_slices = function.routine().is_some_and(|routine| routine.declaration.contains("(...S)"));
    let element_of = |ty| if types.shape(ty).is_slice() { types.element(ty) } else { ty };
    let element = if is_element { tree[*param].ty } else { element_of(tree[*param].ty) };
    types.layout(if takes_slices { element_of(element) } else { element }).pointers
}

/// Returns `slices.Sort` if a call of `func` has the leaks of that function and not its own.
///
/// In newer releases, `sort.Ints`, `sort.Strings` and `sort.Float64s` only pass their slice on to an instance of
/// `slices.Sort`. Where such a call `is_inlined`, the compiler knows the leaks of that instance only if the program
/// itself uses the same instance.
pub(super) fn generic_sort_behind(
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
    // A use from generic code, such as that in `slices.Sorted`, does not count, since its instance has another shape.
    let uses_instance = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Func(named) | ExprKind::Call { callee: Callee::Static(named), .. }
            if named.func == instance && !matches!(named.dictionary, Dictionary::Derived))
    };
    tree[instance].routine().filter(|_| tree.exprs.iter().any(uses_instance))
}

/// Where the result is, for each inlined call of a library function with `allocations=by-escape`. `had_doubt` says that
/// `escapes` is only the pessimistic bound.
pub(super) fn result_residences(
    tree: &Tree,
    escapes: &Escapes,
    build: Build,
    had_doubt: bool,
) -> FxHashMap<ExprId, Residence> {
    // If stack buffers are turned off, an inlined copy of a library function lacks those that the model counts on.
    let lacks_buffers = !build.buffers && build.has(BackingFeature::LocalBuffers);
    // In `errors.Join(a, b).Error()`, the compiler may see which method is called, and then the error does not escape.
    // The model does not look into `Join`, so it can't tell.
    let calls_error = |expr: &Expr| {
        expr.span.is_some()
            && matches!(&expr.kind, ExprKind::Call { callee: Callee::Interface(name), .. } if &**name == "Error")
    };
    let may_be_devirtualized = |func: FuncId| {
        &*tree[func].name == "errors.Join"
            && build.has(InlinerFeature::TracksConcreteTypes)
            && tree.exprs.iter().any(calls_error)
    };
    let residence = |(func, escapes): (FuncId, bool)| match escapes {
        _ if lacks_buffers => Residence::Unknown,
        false => Residence::Stack,
        true if had_doubt || may_be_devirtualized(func) => Residence::Unknown,
        true => Residence::Heap,
    };
    escapes.library_results.iter().map(|(id, result)| (*id, residence(*result))).collect()
}
