//! The names under which the views list the arrays that a program makes.
//!
//! ```go
//! s := append(make([]int, 0, 1), 1, 2) // both arrays are those of s
//! c := Cart{items: make([]int, 4)}     // this one is that of c.items
//! ```

use crate::diagnostic::Span;
use crate::go::check::Checker;
use crate::go::library;
use crate::go::syntax::ast::Name;
use crate::go::tree::{Callee, Expr, ExprKind};
use crate::go::types::{Shape, Type};

/// An expression that makes arrays.
struct Maker {
    span: Option<Span>,
    /// A library function may also make arrays of other elements for its own use, and those get no name. In generic
    /// code the type is not known yet.
    element: Option<Type>,
    /// The fields that lead from the assigned value to its slice, as in `.items`.
    fields: String,
}

impl Checker<'_> {
    /// Lists what the expression at `maker` makes under the text at `name`.
    pub(crate) fn name_slice(&mut self, maker: Span, name: impl Into<Option<Span>>) {
        self.list_arrays(vec![Maker { span: Some(maker), element: None, fields: String::new() }], name);
    }

    /// The number of the argument whose array the library may grow in a call of `callee`, as in `buffer.Write(p)`.
    pub(crate) fn grown_argument(&self, callee: &Callee) -> Option<usize> {
        match callee {
            // The name finds a library function also where generic code calls it and there is no instance yet.
            Callee::Static(named) => library::routine(&self.tree[named.func].name)?.attributes.grows,
            // The receiver may turn out to be any of the library's types that have this method.
            Callee::Interface(name) | Callee::Constraint(name) => library::routines()
                .filter(|routine| routine.is_method_named(name))
                .find_map(|routine| routine.attributes.grows),
            Callee::Value(_) => None,
        }
    }

    pub(crate) fn name_assigned_slice(&mut self, value: &Expr, target: impl Into<Option<Span>>) {
        let mut makers = Vec::new();
        self.collect_makers(value, "", &mut makers);
        self.list_arrays(makers, target);
    }

    /// Until it is assigned, an append goes by the name of what it starts from.
    pub(crate) fn name_append(&mut self, append: &Expr) {
        let mut start = append;
        while let ExprKind::Append { slice, .. } = start.kind {
            start = &self.tree[slice];
        }
        self.name_assigned_slice(append, start.span);
    }

    /// The places that make the arrays of `value`.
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
            CompositeAddress { composite: literal } => self.collect_makers(&self.tree[*literal], fields, makers),
            Composite { elements } => {
                let declared = self.types.fields(value.ty);
                for element in elements.iter().take(declared.len()) {
                    let fields = format!("{fields}.{}", declared[element.position as usize].name);
                    self.collect_makers(&self.tree[element.value], &fields, makers);
                }
            }
            _ => {}
        }
    }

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
