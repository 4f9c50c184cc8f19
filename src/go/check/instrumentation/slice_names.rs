//! The names under which the views list the arrays that a program makes.
//!
//! ```go
//! s := append(make([]int, 0, 1), 1, 2) // both arrays are listed under "s"
//! c := Cart{items: make([]int, 4)}     // this array is listed under "c.items"
//! ```

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::go::check::Checker;
use crate::go::library;
use crate::go::syntax::ast::Name;
use crate::go::tree::{Callee, Expr, ExprKind};
use crate::go::types::{Shape, Type};

/// The name for the arrays that an expression makes, by its span and their element type. `None` is for any type.
pub(crate) type SliceNames = FxHashMap<(Span, Option<Type>), Name>;

/// An expression that may make the array of a slice, such as an `append` or a call.
struct Maker {
    span: Option<Span>,
    /// The element type of the slice. Arrays of other types, which a library function may make for its own use, get no
    /// name. This is `None` in generic code, where the type is not known yet.
    element: Option<Type>,
    /// The fields that lead from the assigned value to its slice, as in `.items`.
    fields: String,
}

impl Checker<'_> {
    /// Names the arrays that the expression at `maker` makes after the source text at `name`.
    pub(crate) fn name_slice(&mut self, maker: Span, name: impl Into<Option<Span>>) {
        self.list_arrays(vec![Maker { span: Some(maker), element: None, fields: String::new() }], name);
    }

    /// The number of the argument whose array the library may grow in a call of `callee`, as in `buffer.Write(p)`.
    pub(crate) fn grown_argument(&self, callee: &Callee) -> Option<usize> {
        match callee {
            // Looking up by name also works in generic code, where the callee is not yet an instance.
            Callee::Static(named) => library::routine(&self.tree[named.func].name)?.attributes.grows,
            // The receiver may turn out to be any of the library's types that have this method.
            Callee::Interface(name) | Callee::Constraint(name) => library::routines()
                .filter(|routine| routine.is_method_named(name))
                .find_map(|routine| routine.attributes.grows),
            Callee::Value(_) => None,
        }
    }

    /// Names the arrays that `value` makes after the source text of the `target` that it is assigned to.
    pub(crate) fn name_assigned_slice(&mut self, value: &Expr, target: impl Into<Option<Span>>) {
        let mut makers = Vec::new();
        self.collect_makers(value, "", &mut makers);
        self.list_arrays(makers, target);
    }

    /// Names the arrays of `append(s, ...)` after `s`. If the result is assigned, the target's name replaces this one.
    pub(crate) fn name_append(&mut self, append: &Expr) {
        let mut start = append;
        while let ExprKind::Append { slice, .. } = start.kind {
            start = &self.tree[slice];
        }
        self.name_assigned_slice(append, start.span);
    }

    /// Adds to `makers` the expressions that may make the arrays of `value`. `fields` is the path to `value` so far.
    fn collect_makers(&self, value: &Expr, fields: &str, makers: &mut Vec<Maker>) {
        use ExprKind::*;
        let is_slice = self.types.core(value.ty).is_slice();
        let makes_arrays = matches!(
            value.kind,
            Append { .. } | Make { .. } | Composite { .. } | Convert { .. } | Call { .. } | Sugar(_)
        );
        if let Shape::Slice(element) = self.types.core(value.ty)
            && makes_arrays
        {
            let element = Some(element).filter(|_| !self.types.is_generic(value.ty));
            makers.push(Maker { span: value.span, element, fields: fields.to_owned() });
        }
        match &value.kind {
            Append { slice, .. } => {
                let mut start = &self.tree[*slice];
                while let Slice { base, .. } = start.kind {
                    start = &self.tree[base];
                }
                self.collect_makers(start, fields, makers);
            }
            Convert { operand: inner, .. } if is_slice => self.collect_makers(&self.tree[*inner], fields, makers),
            CompositeAddress { composite } => self.collect_makers(&self.tree[*composite], fields, makers),
            Composite { elements } => {
                let declared = self.types.fields(value.ty);
                for element in elements.iter().take(declared.len()) {
                    let name = &declared[element.position as usize].name;
                    let fields = if element.is_implied { fields.to_owned() } else { format!("{fields}.{name}") };
                    self.collect_makers(&self.tree[element.value], &fields, makers);
                }
            }
            _ => {}
        }
    }

    /// Names the arrays of `makers` after the text at `name`. Outside `main`, the function's name comes first.
    fn list_arrays(&mut self, makers: Vec<Maker>, name: impl Into<Option<Span>>) {
        if self.context.library.is_some() || makers.is_empty() {
            return;
        }
        let (text, function) = (self.text(name).trim_start_matches('&').to_owned(), &self.context.name);
        let name = if self.context.is_main || function.is_empty() { text } else { format!("{function}: {text}") };
        for Maker { span, element, fields } in makers {
            let Some(span) = span else { continue };
            self.slice_names.insert((span, element), Name::from(format!("{name}{fields}")));
        }
    }
}
