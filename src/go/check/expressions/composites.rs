//! Composite literals.

use std::collections::HashSet;

use crate::diagnostic::{Result, Span, closest, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::syntax::ast::{self, ExprKind as Written, Keyed};
use crate::go::tree::{Conversion, Element, Entry, Expr, ExprKind};
use crate::go::types::{Field, Member, Selection, Shape, Type};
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
            checked.push(Element {
                position: next,
                keyed: key.is_some(),
                is_implied: false,
                value: self.tree.add(value),
            });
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
        for (at, element) in elements.iter().enumerate() {
            let path = element.key.as_ref().map_or(Ok(vec![at]), |key| self.field_named(ty, fields, key))?;
            self.set_field(&mut checked, fields, &path, element)?;
        }
        Ok(checked)
    }

    /// Checks the `written` element of a struct literal, and adds it to those that are `checked`. `path` has the positions
    /// of the embedded fields that lead from `fields` to the element's own, and then the position of that. Returns
    /// whether the element's value has a call.
    fn set_field(
        &mut self,
        checked: &mut Vec<Element>,
        fields: &[Field],
        path: &[usize],
        written: &Keyed,
    ) -> Result<bool> {
        let (field, position, span) = (&fields[path[0]], path[0] as u64, written.value.span);
        let is_implied = path.len() > 1;
        let earlier = checked.iter().position(|element| element.position == position);
        match earlier.map(|at| checked[at].is_implied) {
            Some(false) if !is_implied => {
                return Err(invalid(span, message!(compiler.duplicate_literal_field, name = field.name)));
            }
            Some(was_implied) if was_implied != is_implied => {
                return Err(invalid(span, message!(compiler.key_and_enclosing_field, name = field.name)));
            }
            _ if &*field.name == "_" => return Err(unsupported(span, message!(phrase.blank_field))),
            _ => {}
        }
        if !is_implied {
            let value = self.assigned(&written.value, field.ty, &message!(phrase.struct_literal))?;
            let has_call = self.has_call(&value);
            checked.push(Element { position, keyed: written.key.is_some(), is_implied, value: self.tree.add(value) });
            return Ok(has_call);
        }
        let at = earlier.unwrap_or_else(|| {
            let value = self.tree.synthesize(ExprKind::Composite { elements: Vec::new() }, field.ty);
            checked.push(Element { position, keyed: true, is_implied, value });
            checked.len() - 1
        });
        let ExprKind::Composite { elements: mut inner } = self.tree[checked[at].value].kind.clone() else {
            unreachable!("an implied element is a composite literal")
        };
        let inner_fields = self.types.fields(field.ty).to_vec();
        let has_call = self.set_field(&mut inner, &inner_fields, &path[1..], written)?;
        self.tree[checked[at].value].kind = ExprKind::Composite { elements: inner };
        // The value now comes before those of the later elements, which would change the order of their calls.
        if has_call && checked[at + 1..].iter().any(|later| self.has_call(&self.tree[later.value])) {
            return Err(unsupported(span, message!(phrase.promoted_key)));
        }
        Ok(has_call)
    }

    /// Whether `field` is an unexported field of a library type, and the current code is the author's.
    fn is_hidden(&self, field: &Field) -> bool {
        field.hidden && self.context.library.is_none()
    }

    /// The field that `key` names, as the positions of the embedded fields that lead to it, followed by its own.
    fn field_named(&self, ty: Type, fields: &[Field], key: &ast::Expr) -> Result<Vec<usize>> {
        let name = key.ident().filter(|name| !name.is_blank()).map(|name| name.name).unwrap_or_default();
        if let Some(index) = fields.iter().position(|field| field.name == name && !self.is_hidden(field)) {
            return Ok(vec![index]);
        }
        // The methods of the literal's own type hide no field here.
        let plain = self.types.underlying(self.types.core_type(ty).unwrap_or(ty));
        match self.types.select(plain, &name) {
            Some(Selection { path, indirect, member: Member::Field(index) }) => {
                self.require(LanguageFeature::PromotedKeys, key.span, message!(phrase.promoted_field))?;
                if indirect {
                    return Err(invalid(key.span, message!(compiler.key_behind_pointer, name)));
                }
                Ok([&path[..], &[index]].concat())
            }
            _ => {
                let known = fields.iter().filter(|field| !self.is_hidden(field)).map(|field| &*field.name);
                let message = message!(compiler.unknown_field, name = self.text(key.span), ty = self.types.name(ty));
                Err(invalid(key.span, message).did_you_mean(closest(&name, known)))
            }
        }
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
