//! Package-level declarations. Each is resolved when it is first needed, so their order does not matter.

use std::rc::Rc;

use super::Checker;
use super::functions::Context;
use super::init_order::Initializer;
use super::scope::Entity;
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::syntax::ast::{self, Decl, Ident};
use crate::go::tree::{Class, FuncId, Function, Origin, VarId};
use crate::runtime::Feature;

pub(super) struct Global {
    source: Source,
    name: Ident,
    state: State,
}

#[derive(Clone)]
enum Source {
    /// With the name's position in its spec.
    Const(Rc<ast::ValueSpec>, usize),
    Var(Rc<ast::ValueSpec>, usize),
    Type(Rc<ast::TypeSpec>),
    Func(Rc<ast::FuncDecl>),
}

enum State {
    Waiting,
    Resolving,
    Resolved(Entity),
}

impl Checker<'_> {
    /// Checks a whole file, and gives the functions that run it.
    pub(super) fn package(&mut self, file: &ast::File) -> Result<Vec<FuncId>> {
        file.imports.iter().try_for_each(|import| self.import(import))?;
        file.decls.iter().try_for_each(|decl| self.collect(decl))?;
        file.funcs.iter().try_for_each(|func| self.collect_function(func))?;
        for func in &file.funcs {
            self.function_bodies.extend((func.name.span != Span::default()).then_some(func.body.span));
            self.check_receiver(func)?;
        }
        // A defined type may refer to itself through an alias, so it has to come before the alias.
        for index in 0..self.globals.len() {
            if matches!(&self.globals[index].source, Source::Type(spec) if !spec.alias) {
                self.resolve_global(index, self.globals[index].name.span)?;
            }
        }
        let (mut inits, mut main) = (Vec::new(), None);
        for index in 0..self.globals.len() {
            let name = self.globals[index].name.clone();
            let entity = self.resolve_global(index, name.span)?;
            if matches!(&*name.name, "init" | "main") {
                let func = self.entry_point(entity, &name)?;
                if &*name.name == "main" { main = Some(func) } else { inits.push(func) }
            }
        }
        self.check_bodies()?;
        self.check_used(0)?;
        self.check_imports_used()?;
        let main = main.ok_or_else(|| invalid(Span::default(), "function main is undeclared in the main package"))?;
        let body = self.ordered_initializers()?;
        let initializer =
            Function { body, noinline: true, ..Function::new("init".into(), Span::default(), Origin::Initializer) };
        Ok([self.tree.add_function(initializer)].into_iter().chain(inits).chain([main]).collect())
    }

    fn entry_point(&self, entity: Entity, name: &Ident) -> Result<FuncId> {
        match entity {
            Entity::Func(func) if self.types.shape(self.function_types[func.0 as usize]).parts().is_empty() => Ok(func),
            _ => Err(invalid(name.span, format!("{} must be a function with no parameters and no results", name.name))),
        }
    }

    pub(super) fn collect(&mut self, decl: &Decl) -> Result<()> {
        match decl {
            Decl::Type(specs) => {
                specs.iter().try_for_each(|spec| self.add_global(&spec.name, Source::Type(spec.clone())))
            }
            Decl::Const(specs) | Decl::Var(specs) => {
                let source = if matches!(decl, Decl::Const(_)) { Source::Const } else { Source::Var };
                for spec in specs {
                    for (position, name) in spec.names.iter().enumerate() {
                        self.add_global(name, source(spec.clone(), position))?;
                    }
                }
                Ok(())
            }
        }
    }

    fn collect_function(&mut self, func: &Rc<ast::FuncDecl>) -> Result<()> {
        match &func.receiver {
            Some(receiver) => {
                self.methods.entry(super::functions::Receiver::of(receiver)?.base.name).or_default().push(func.clone());
                Ok(())
            }
            None => self.add_global(&func.name, Source::Func(func.clone())),
        }
    }

    fn check_receiver(&self, func: &ast::FuncDecl) -> Result<()> {
        let Some(receiver) = &func.receiver else { return Ok(()) };
        let base = super::functions::Receiver::of(receiver)?.base;
        let source = match self.package.own(&base.name) {
            Some(Entity::Global(index)) => Some(&self.globals[index].source),
            _ => None,
        };
        match source {
            Some(Source::Type(spec)) if spec.alias => Err(unsupported(base.span, "methods on an alias")),
            Some(Source::Type(_)) => Ok(()),
            _ => Err(invalid(
                base.span,
                format!("cannot define methods on {}: no such type is declared here", base.name),
            )),
        }
    }

    fn add_global(&mut self, name: &Ident, source: Source) -> Result<()> {
        // An `init` function has a name, but nothing can refer to it.
        if &*name.name != "init" {
            self.package.declare(name, Entity::Global(self.globals.len()))?;
        }
        self.globals.push(Global { source, name: name.clone(), state: State::Waiting });
        Ok(())
    }

    pub(super) fn resolve_global(&mut self, index: usize, span: Span) -> Result<Entity> {
        let global = &mut self.globals[index];
        match &global.state {
            State::Resolved(entity) => return Ok(entity.clone()),
            State::Resolving => {
                return Err(invalid(span, format!("invalid cycle: {} refers to itself", global.name.name)));
            }
            State::Waiting => global.state = State::Resolving,
        }
        let source = global.source.clone();
        let entity = self.nested(span, |checker| {
            checker.in_context(checker.package.clone(), Context::default(), |checker| match source {
                Source::Const(spec, position) => checker.declared_constant(&spec, position),
                Source::Var(spec, position) => checker.global_variable(&spec, index, position),
                Source::Func(func) => checker.function(func, None),
                Source::Type(spec) => checker.declared_type(&spec, true, |checker, entity| {
                    checker.globals[index].state = State::Resolved(entity);
                    Ok(())
                }),
            })
        })?;
        self.globals[index].state = State::Resolved(entity.clone());
        Ok(entity)
    }

    /// Resolves one variable, or all that share its one initializer.
    fn global_variable(&mut self, spec: &ast::ValueSpec, index: usize, position: usize) -> Result<Entity> {
        let apart = spec.values.is_empty() || spec.values.len() == spec.names.len();
        let positions = if apart { position..position + 1 } else { 0..spec.names.len() };
        let values = if apart { spec.values.get(positions.clone()).unwrap_or_default() } else { &spec.values };
        let names = &spec.names[positions.clone()];
        let (types, values) = self.initial_values(names, spec.ty.as_deref(), values)?;
        let mut targets: Vec<VarId> = Vec::new();
        for ((name, ty), other) in names.iter().zip(types).zip(positions.clone()) {
            let var = self.variable(Some(name.name.clone()), ty, Class::Global);
            self.globals[index - position + other].state = State::Resolved(Entity::Var(var));
            targets.push(var);
        }
        let own = targets[position - positions.start];
        if !values.is_empty() || self.target.has(Feature::BareVariablesWait) {
            names.iter().zip(&values).for_each(|(name, value)| self.name_assigned_slice(value, name.span));
            let values = self.add_all(values);
            self.initializers.push(Initializer { order: index, span: names[0].span, targets, values });
        }
        Ok(Entity::Var(own))
    }
}
