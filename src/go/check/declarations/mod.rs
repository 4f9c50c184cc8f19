//! Declarations of constants, variables and types, at package level or in a function.

pub(super) mod functions;
pub(super) mod imports;
pub(super) mod library;
pub(super) mod package;
pub(super) mod type_exprs;

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::functions::Body;
use self::imports::Import;
use self::package::Global;
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::initialization::Initializer;
use crate::go::check::scope::Entity;
use crate::go::check::{Checker, Postponed, old_compilers};
use crate::go::constant::Constant;
use crate::go::syntax::ast::{self, Decl, Ident};
use crate::go::tree::{Expr, ExprKind, Stmt, StmtId};
use crate::go::types::{Named, Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// The package-level declarations of the program.
#[derive(Default)]
pub(super) struct Declarations {
    /// The constants, variables, types and functions, in the order in which they were collected.
    pub(super) globals: Vec<Global>,
    /// The methods of each type, by the span of the name in the type's declaration.
    methods: FxHashMap<Span, Vec<Rc<ast::FuncDecl>>>,
    imports: Vec<Import>,
    /// The function bodies that are still to be checked.
    unchecked: VecDeque<Body>,
    /// The initializers of the variables that have been resolved.
    pub(super) initializers: Vec<Initializer>,
}

impl Checker<'_> {
    pub(crate) fn local_declaration(&mut self, decl: &Decl, span: Span, out: &mut Vec<StmtId>) -> Result<()> {
        match decl {
            Decl::Const(specs) => specs.iter().try_for_each(|spec| {
                let constants = (0..spec.names.len()).map(|position| self.declared_constant(spec, position));
                let constants = constants.collect::<Result<Vec<_>>>()?;
                spec.names.iter().zip(constants).try_for_each(|(name, constant)| self.declare(name, constant))
            }),
            Decl::Var(specs) => specs.iter().try_for_each(|spec| self.local_variables(spec, span.end, out)),
            Decl::Type(specs) => specs.iter().try_for_each(|spec| {
                self.declared_type(spec, false, |checker, entity| checker.declare(&spec.name, entity)).map(drop)
            }),
        }
    }

    /// Checks one spec of a `var` declaration in a function. The declaration ends at the offset `end`.
    fn local_variables(&mut self, spec: &ast::ValueSpec, end: usize, out: &mut Vec<StmtId>) -> Result<()> {
        let (types, mut values) = self.initial_values(&spec.names, spec.ty.as_deref(), &spec.values)?;
        let (mut targets, mut declared) = (Vec::new(), Vec::new());
        for (at, (name, ty)) in spec.names.iter().zip(types).enumerate() {
            if name.is_blank() {
                // In `var _ Stringer = x`, the compiler converts nothing.
                if let Some(ExprKind::Convert { operand, implicit: true, .. }) = values.get(at).map(|value| &value.kind)
                {
                    values[at] = self.tree[*operand].clone();
                }
                targets.push(Expr::new(ExprKind::Blank, values.get(at).map_or(ty, |value| value.ty), name.span));
                continue;
            }
            let var = self.declare_local(name, ty, end)?;
            declared.push(var);
            targets.push(self.read(var, name.span));
        }
        if values.is_empty() {
            for var in declared {
                self.emit(Stmt::Declare(var), out);
            }
        } else if old_compilers::splits_declarations(&self.target) && values.len() == spec.values.len() {
            for (target, value) in targets.into_iter().zip(values) {
                let declared = target.var().into_iter().collect();
                let assignment = self.assignment(vec![target], vec![value], declared);
                self.emit(assignment, out);
            }
        } else {
            let assignment = self.assignment(targets, values, declared);
            self.emit(assignment, out);
        }
        Ok(())
    }

    /// Checks `var names ty = values`. Returns each variable's type, and the values converted to those types.
    pub(crate) fn initial_values(
        &mut self,
        names: &[Ident],
        ty: Option<&ast::Expr>,
        values: &[ast::Expr],
    ) -> Result<(Vec<Type>, Vec<Expr>)> {
        let ty = ty.map(|ty| self.ty(ty)).transpose()?;
        if let (Some(ty), []) = (ty, values) {
            return Ok((vec![ty; names.len()], Vec::new()));
        }
        let values = self.right_side(values, names.len())?;
        let values =
            values.into_iter().map(|value| self.assign_or_default(value, ty, &message!(phrase.variable_declaration)));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok((values.iter().map(|value| value.ty).collect(), values))
    }

    /// Evaluates the constant whose name is at `position` in `spec`.
    pub(crate) fn declared_constant(&mut self, spec: &ast::ValueSpec, position: usize) -> Result<Entity> {
        if spec.values.len() != spec.names.len() {
            return Err(invalid(spec.names[position].span, message!(compiler.constant_values)));
        }
        let outer = (self.context.iota.replace(spec.iota), std::mem::take(&mut self.context.in_func_literal));
        let (constant, own_type) = self.constant(&spec.values[position])?;
        (self.context.iota, self.context.in_func_literal) = outer;
        let Some(ty) = &spec.ty else { return Ok(Entity::Const(constant, own_type)) };
        let (span, ty) = (spec.values[position].span, self.ty(ty)?);
        match self
            .assign(Expr::new(ExprKind::Const(constant), own_type, span), ty, &message!(phrase.constant_declaration))?
            .kind
        {
            ExprKind::Const(constant) if !self.types.shape(ty).is_parameter() => Ok(Entity::Const(constant, ty)),
            _ => Err(invalid(span, message!(compiler.constant_type, ty = self.types.name(ty)))),
        }
    }

    /// The value and type of an expression that must be constant.
    pub(crate) fn constant(&mut self, expr: &ast::Expr) -> Result<(Constant, Type)> {
        let value = self.value(expr)?;
        match value.kind {
            ExprKind::Const(constant) => Ok((constant, value.ty)),
            _ => Err(invalid(expr.span, message!(compiler.not_constant, value = self.describe(&value)))),
        }
    }

    /// Checks a type declaration. `announce` is called to bind the name. Except for an alias, that happens before the
    /// definition is read, so that `type Node struct{ next *Node }` can refer to itself.
    pub(crate) fn declared_type(
        &mut self,
        spec: &Rc<ast::TypeSpec>,
        global: bool,
        announce: impl FnOnce(&mut Self, Entity) -> Result<()>,
    ) -> Result<Entity> {
        if spec.alias {
            self.require(LanguageFeature::TypeAliases, spec.name.span, message!(phrase.alias))?;
        }
        if !spec.params.is_empty() {
            return self.generic_type(spec, global, announce);
        }
        let ty = if spec.alias {
            let ty = self.type_or_constraint(&spec.ty)?;
            if self.target.has(LanguageFeature::FragileAliases) && self.awaits_definition(ty) {
                return Err(unsupported(spec.name.span, message!(phrase.cyclic_alias)));
            }
            announce(self, Entity::Type(ty))?;
            ty
        } else {
            // A type that is declared in a generic function is a different type in each instance of the function.
            let arguments = self.context.type_arguments.clone();
            let ty = self.declare_named(spec, None, arguments, !global);
            self.context.declares_types = true;
            announce(self, Entity::Type(ty))?;
            self.define_named(ty, spec, global)?;
            ty
        };
        Ok(Entity::Type(ty))
    }

    /// Whether `ty` is a declared type whose definition is still being read, or is built from one, as `*Node` is.
    fn awaits_definition(&self, ty: Type) -> bool {
        match self.types.shape(ty) {
            Shape::Pending => true,
            shape => !self.types.has_name(ty) && shape.parts().into_iter().any(|part| self.awaits_definition(part)),
        }
    }

    /// Creates a named type that has no definition yet. `instance_of` is the index of its generic type, if it has one.
    pub(crate) fn declare_named(
        &mut self,
        spec: &ast::TypeSpec,
        instance_of: Option<usize>,
        arguments: Vec<Type>,
        is_local: bool,
    ) -> Type {
        let name = spec.name.name.clone();
        let ty = self.types.declare(Named {
            name,
            package: self.context.library.unwrap_or("main"),
            instance_of,
            arguments,
            is_local,
            methods: Default::default(),
            generic_methods: Vec::new(),
        });
        if self.context.library.is_none() && self.is_renamed(spec.name.span) {
            self.export.renamed_types.push(ty);
        }
        ty
    }

    /// Reads the definition of the named type `ty`. If the type is `global`, its methods are declared too.
    pub(crate) fn define_named(&mut self, ty: Type, spec: &ast::TypeSpec, global: bool) -> Result<()> {
        let definition = self.type_or_constraint(&spec.ty)?;
        match self.types.shape(definition) {
            Shape::Pending if definition == ty => {
                return Err(invalid(spec.name.span, message!(compiler.recursive_type, name = spec.name.name)));
            }
            Shape::Pending => return Err(unsupported(spec.ty.span, message!(phrase.cyclic_type))),
            Shape::Parameter(_) => return Err(invalid(spec.ty.span, message!(compiler.type_as_parameter))),
            _ => self.types.define(ty, definition),
        }
        self.postponed.push((Postponed::Measurable(ty), spec.name.span));
        let methods = self.declarations.methods.get(&spec.name.span).filter(|_| global).cloned();
        methods.unwrap_or_default().iter().try_for_each(|method| self.method(ty, method))
    }
}
