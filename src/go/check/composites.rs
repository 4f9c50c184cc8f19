//! Composite literals.

use std::collections::HashSet;

use super::Checker;
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::ir::{Conversion, Expr, Op};
use crate::go::syntax::ast::{self, ExprKind, Keyed};
use crate::go::types::{Field, Member, Shape, Type};
use crate::runtime::Feature;

impl Checker<'_> {
    pub(super) fn typed_composite(&mut self, ty: &ast::Expr, elements: &[Keyed], span: Span) -> Result<Expr> {
        let ExprKind::ArrayType(None, element) = &ty.kind else {
            let ty = self.ty(ty)?;
            return self.composite(ty, elements, span);
        };
        let element = self.ty(element)?;
        let (positions, values) = self.indexed_elements(element, None, elements)?;
        let array =
            self.make_type(Shape::Array(positions.iter().max().map_or(0, |last| last + 1), element), ty.span)?;
        Ok(Expr::new(Op::Literal(positions.into()), values, array, span))
    }

    fn composite(&mut self, ty: Type, elements: &[Keyed], span: Span) -> Result<Expr> {
        let (positions, values) = match self.types.core(ty) {
            Shape::Struct(fields) => self.struct_elements(ty, &fields, elements, span)?,
            Shape::Array(len, element) => self.indexed_elements(element, Some(len), elements)?,
            Shape::Slice(element) => self.indexed_elements(element, None, elements)?,
            Shape::Map(key, value) => {
                return Ok(Expr::new(Op::MapLiteral, self.entries(key, value, elements)?, ty, span));
            }
            _ => return Err(invalid(span, format!("invalid composite literal type {}", self.types.name(ty)))),
        };
        Ok(Expr::new(Op::Literal(positions.into()), values, ty, span))
    }

    /// An element or key, which may leave out its type.
    fn element(&mut self, expr: &ast::Expr, ty: Type) -> Result<Expr> {
        let ExprKind::Composite(None, elements) = &expr.kind else { return self.assigned(expr, ty, "a literal") };
        self.nested(expr.span, |checker| match checker.types.core(ty) {
            Shape::Pointer(to) => Ok(checker.composite(to, elements, expr.span)?.wrap(Op::New, ty)),
            _ => checker.composite(ty, elements, expr.span),
        })
    }

    fn indexed_elements(&mut self, ty: Type, len: Option<u64>, elements: &[Keyed]) -> Result<(Vec<u64>, Vec<Expr>)> {
        let (mut positions, mut values, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let mut next = 0;
        for Keyed { key, value } in elements {
            if let Some(key) = key {
                let index = self.index_value(key, len)?.constant().and_then(|index| index.to_i128());
                next = index.ok_or_else(|| invalid(key.span, "an index in a literal must be a constant"))? as u64;
            }
            let end = len.unwrap_or(self.target.arch().max_int());
            if next >= end {
                return Err(invalid(value.span, format!("index {next} is out of bounds [0:{end}]")));
            }
            if !seen.insert(next) {
                return Err(invalid(value.span, format!("duplicate index {next} in a literal")));
            }
            positions.push(next);
            values.push(self.element(value, ty)?);
            next += 1;
        }
        Ok((positions, values))
    }

    fn struct_elements(
        &mut self,
        ty: Type,
        fields: &[Field],
        elements: &[Keyed],
        span: Span,
    ) -> Result<(Vec<u64>, Vec<Expr>)> {
        let keyed = elements.iter().filter(|element| element.key.is_some()).count();
        if keyed != 0 && keyed != elements.len() {
            return Err(invalid(span, "mixture of field:value and plain values in a struct literal"));
        }
        if keyed == 0
            && !elements.is_empty()
            && (elements.len() != fields.len() || fields.iter().any(|field| field.hidden))
        {
            let message =
                format!("{} has {} fields, and this gives {}", self.types.name(ty), fields.len(), elements.len());
            return Err(invalid(span, message));
        }
        let (mut positions, mut values) = (Vec::new(), Vec::new());
        for (at, Keyed { key, value }) in elements.iter().enumerate() {
            let index = key.as_ref().map_or(Ok(at), |key| self.field_named(ty, fields, key))?;
            if positions.contains(&(index as u64)) {
                return Err(invalid(value.span, format!("duplicate field {} in a struct literal", fields[index].name)));
            }
            if &*fields[index].name == "_" {
                return Err(unsupported(value.span, "a value for a blank field"));
            }
            positions.push(index as u64);
            values.push(self.assigned(value, fields[index].ty, "a struct literal")?);
        }
        Ok((positions, values))
    }

    fn field_named(&self, ty: Type, fields: &[Field], key: &ast::Expr) -> Result<usize> {
        let name = key.ident().filter(|name| !name.is_blank()).map(|name| name.name).unwrap_or_default();
        if let Some(index) = fields.iter().position(|field| field.name == name && !field.hidden) {
            return Ok(index);
        }
        let promoted =
            self.types.select(ty, &name).is_some_and(|selection| matches!(selection.member, Member::Field(_)));
        Err(if promoted && self.target.has(Feature::GenericMethods) {
            unsupported(key.span, "a promoted field as a key in a struct literal")
        } else {
            invalid(
                key.span,
                format!("unknown field {} in a literal of type {}", self.text(key.span), self.types.name(ty)),
            )
        })
    }

    fn entries(&mut self, key_type: Type, value_type: Type, elements: &[Keyed]) -> Result<Vec<Expr>> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for Keyed { key, value } in elements {
            let key = self
                .element(key.as_ref().ok_or_else(|| invalid(value.span, "missing key in a map literal"))?, key_type)?;
            let plain = if matches!(key.op, Op::Convert(Conversion::ToInterface)) { &key.args[0] } else { &key };
            if let Some(constant) = plain.constant().filter(|constant| !seen.insert(((*constant).clone(), plain.ty))) {
                return Err(invalid(key.span, format!("duplicate key {constant} in a map literal")));
            }
            entries.extend([key, self.element(value, value_type)?]);
        }
        Ok(entries)
    }
}
