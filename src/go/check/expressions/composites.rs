//! Composite literals.

use std::collections::HashSet;

use crate::diagnostic::{Result, Span, closest, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::syntax::ast::{self, ExprKind as Written, Keyed};
use crate::go::tree::{Conversion, Element, Entry, Expr, ExprKind};
use crate::go::types::{Field, Member, Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

impl Checker<'_> {
    /// Checks a composite literal whose type is written out. The type of `[...]T{}` gets its length from the elements.
    pub(crate) fn typed_composite(&mut self, ty: &ast::Expr, elements: &[Keyed], span: Span) -> Result<Expr> {
        let Written::ArrayType(None, element) = &ty.kind else {
            let ty = self.ty(ty)?;
            return self.composite(ty, elements, span);
        };
        let element = self.ty(element)?;
        let elements = self.indexed_elements(element, None, elements)?;
        let array = self.make_type(Shape::Array(Element::extent(&elements), element), ty.span)?;
        Ok(Expr::new(ExprKind::Composite { elements }, array, span))
    }

    fn composite(&mut self, ty: Type, elements: &[Keyed], span: Span) -> Result<Expr> {
        let elements = match self.types.core(ty) {
            Shape::Struct(fields) => self.struct_elements(ty, &fields, elements, span)?,
            Shape::Array(len, element) => self.indexed_elements(element, Some(len), elements)?,
            Shape::Slice(element) => self.indexed_elements(element, None, elements)?,
            Shape::Map(key, value) => {
                let entries = self.entries(key, value, elements)?;
                return Ok(Expr::new(ExprKind::MapLiteral { entries, size: elements.len() }, ty, span));
            }
            _ => return Err(invalid(span, message!(compiler.literal_type, ty = self.types.name(ty)))),
        };
        Ok(Expr::new(ExprKind::Composite { elements }, ty, span))
    }

    /// Checks an element or key of type `ty`. If that is a composite literal, it may leave out its type and its `&`, as
    /// in `[]*Point{{1, 2}}`.
    fn element(&mut self, expr: &ast::Expr, ty: Type) -> Result<Expr> {
        let Written::Composite(None, elements) = &expr.kind else {
            return self.assigned(expr, ty, &message!(phrase.literal));
        };
        self.nested(expr.span, |checker| match checker.types.core(ty) {
            Shape::Pointer(to) => {
                let composite = checker.composite(to, elements, expr.span)?;
                Ok(checker.wrap(composite, ty, |composite| ExprKind::CompositeAddress { composite }))
            }
            _ => checker.composite(ty, elements, expr.span),
        })
    }

    /// Checks the elements, of type `ty`, of a composite literal for a slice or for an array of length `len`.
    fn indexed_elements(&mut self, ty: Type, len: Option<u64>, elements: &[Keyed]) -> Result<Vec<Element>> {
        let (mut checked, mut seen) = (Vec::new(), HashSet::new());
        let mut next = 0;
        for Keyed { key, value } in elements {
            if let Some(key) = key {
                let index = self.index_value(key, len)?.constant().and_then(|index| index.to_i128());
                next = index.ok_or_else(|| invalid(key.span, message!(compiler.literal_index)))? as u64;
            }
            let end = len.unwrap_or(self.target.arch().max_int());
            if next >= end {
                return Err(invalid(value.span, message!(compiler.out_of_bounds, at = next, end)));
            }
            if !seen.insert(next) {
                return Err(invalid(value.span, message!(compiler.duplicate_index, next)));
            }
            let value = self.element(value, ty)?;
            checked.push(Element { position: next, keyed: key.is_some(), value: self.tree.add(value) });
            next += 1;
        }
        Ok(checked)
    }

    fn struct_elements(&mut self, ty: Type, fields: &[Field], elements: &[Keyed], span: Span) -> Result<Vec<Element>> {
        let keyed = elements.iter().filter(|element| element.key.is_some()).count();
        if keyed != 0 && keyed != elements.len() {
            return Err(invalid(span, message!(compiler.mixed_literal)));
        }
        if keyed == 0
            && !elements.is_empty()
            && (elements.len() != fields.len() || fields.iter().any(|field| self.is_hidden(field)))
        {
            let message = message!(
                compiler.field_count,
                ty = self.types.name(ty),
                fields = fields.len(),
                values = elements.len()
            );
            return Err(invalid(span, message));
        }
        let mut checked: Vec<Element> = Vec::new();
        for (at, Keyed { key, value }) in elements.iter().enumerate() {
            let index = key.as_ref().map_or(Ok(at), |key| self.field_named(ty, fields, key))?;
            if checked.iter().any(|element| element.position == index as u64) {
                return Err(invalid(value.span, message!(compiler.duplicate_literal_field, name = fields[index].name)));
            }
            if &*fields[index].name == "_" {
                return Err(unsupported(value.span, message!(phrase.blank_field)));
            }
            let value = self.assigned(value, fields[index].ty, &message!(phrase.struct_literal))?;
            checked.push(Element { position: index as u64, keyed: key.is_some(), value: self.tree.add(value) });
        }
        Ok(checked)
    }

    /// Whether `field` is an unexported field of a library type, and the current code is the author's.
    fn is_hidden(&self, field: &Field) -> bool {
        field.hidden && self.context.library.is_none()
    }

    fn field_named(&self, ty: Type, fields: &[Field], key: &ast::Expr) -> Result<usize> {
        let name = key.ident().filter(|name| !name.is_blank()).map(|name| name.name).unwrap_or_default();
        if let Some(index) = fields.iter().position(|field| field.name == name && !self.is_hidden(field)) {
            return Ok(index);
        }
        let promoted =
            self.types.select(ty, &name).is_some_and(|selection| matches!(selection.member, Member::Field(_)));
        Err(if promoted && self.target.has(LanguageFeature::PromotedKeys) {
            unsupported(key.span, message!(phrase.promoted_key))
        } else {
            let known = fields.iter().filter(|field| !self.is_hidden(field)).map(|field| &*field.name);
            invalid(key.span, message!(compiler.unknown_field, name = self.text(key.span), ty = self.types.name(ty)))
                .did_you_mean(closest(&name, known))
        })
    }

    fn entries(&mut self, key_type: Type, value_type: Type, elements: &[Keyed]) -> Result<Vec<Entry>> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for Keyed { key, value } in elements {
            let key = self
                .element(key.as_ref().ok_or_else(|| invalid(value.span, message!(compiler.missing_key)))?, key_type)?;
            let plain = match key.kind {
                ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => &self.tree[operand],
                _ => &key,
            };
            if let Some(constant) = plain.constant().filter(|constant| !seen.insert(((*constant).clone(), plain.ty))) {
                return Err(invalid(key.span, message!(compiler.duplicate_key, constant)));
            }
            let value = self.element(value, value_type)?;
            entries.push(Entry { key: self.tree.add(key), value: self.tree.add(value) });
        }
        Ok(entries)
    }
}
