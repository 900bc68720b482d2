//! Structs and unions.

use std::rc::Rc;
use std::sync::Arc;

use convention::{Integer, Record, Type};
use syntax::{Diagnostic, Span};

use super::Lowerer;
use super::operand::Object;
use super::state::{Fields, Records};
use crate::ast::{self, Base, Declarator, Expression};
use crate::ctype::CType;
use crate::failure::{Fallible, Reported};
use crate::limits::{self, MAX_NESTING};
use crate::token::Token;

impl Fields {
    fn types(&self) -> impl Iterator<Item = &CType> {
        self.list.iter().map(|(_, ty)| ty)
    }
}

impl Records {
    /// Those of a struct, or of the structs in an array.
    pub fn fields(&self, ty: &CType) -> Option<Rc<Fields>> {
        match &ty.plain {
            Type::Record(record) => self.fields.get(&Arc::as_ptr(record)).cloned(),
            _ => self.fields(ty.element()?),
        }
    }
}

impl Lowerer<'_> {
    /// `struct s;` on its own declares a new one, even if an outer block has that tag.
    pub(super) fn record(&mut self, written: &ast::Record, stands_alone: bool) -> Fallible<CType> {
        let known = match &written.tag {
            Some(tag) if stands_alone || written.members.is_some() => {
                self.innermost().tags.get(&tag.text)
            }
            Some(tag) => self.tag(&tag.text),
            None => None,
        };
        let record = match (known.cloned(), &written.tag) {
            (Some(ty), Some(tag)) => match &ty.plain {
                Type::Record(record) if record.is_union == written.is_union => record.clone(),
                _ => return Err(self.wrong_tag(tag, &ty)),
            },
            (_, tag) => {
                let record =
                    Record::new(tag.as_ref().map(|tag| tag.text.to_string()), written.is_union);
                if let Some(tag) = tag {
                    self.innermost()
                        .tags
                        .insert(tag.text.clone(), Type::Record(record.clone()).into());
                }
                record
            }
        };
        if let Some(members) = &written.members {
            self.define_record(&record, written, members)?;
        }
        Ok(Type::Record(record).into())
    }

    pub(super) fn wrong_tag(&mut self, tag: &Token, ty: &CType) -> Reported {
        let owner = if ty.is_record() { ty.to_string() } else { "an enum".into() };
        self.refuse(tag.span, format!("the tag {} belongs to {owner}", tag.quoted()))
    }

    fn define_record(
        &mut self,
        record: &Arc<Record>,
        written: &ast::Record,
        members: &[ast::Members],
    ) -> Fallible<()> {
        let (mut fields, mut all) = (Fields::default(), Vec::new());
        for members in members {
            fields.is_broken |= self.members(members, &mut fields, &mut all).is_err();
        }
        // An array without a length may come last in a struct.
        if let Some(open) = all
            .iter()
            .rev()
            .skip(usize::from(all.len() > 1 && !record.is_union))
            .find(|it| !it.ty.is_complete())
        {
            _ = self.complete(&open.ty.clone(), "this field", open.span);
        }
        let plain = all.iter().map(|it| (it.name.clone(), it.ty.plain.clone(), it.width));
        let body = self.layout.body_with_widths(plain, record.is_union);
        let types = all.into_iter().filter(Member::is_field).map(|it| it.ty);
        fields.list = body.fields.iter().cloned().zip(types).collect();
        if record.is_union {
            fields.widest_start = self.widest_start(fields.types());
            let has_own = fields.types().any(|ty| self.is_low_part(ty, fields.widest_start));
            fields.has_low_parts |= has_own;
        }
        for (field, ty) in &fields.list {
            self.note_declaration(&format!("{record}.{}", field.name), ty);
        }
        let sizes = body.fields.iter().map(|it| u64::from(self.layout.size(&it.ty)));
        let needed = if record.is_union { sizes.max().unwrap_or(0) } else { sizes.sum() };
        if written.is_packed && needed != u64::from(body.size) {
            self.report(limits::lacks(written.span, "packed structs"));
        }
        if body.size > i32::MAX as u32 {
            return Err(self.refuse(written.span, "this does not fit in the memory of any machine"));
        }
        if fields.depth > MAX_NESTING {
            return Err(self.report(limits::too_deep(written.span)));
        }
        if record.body.set(body).is_err() {
            return Err(self.refuse(written.span, format!("`{record}` is defined twice")));
        }
        fields.record = Some(record.clone());
        self.records.fields.insert(Arc::as_ptr(record), fields.into());
        Ok(())
    }

    fn members(
        &mut self,
        written: &ast::Members,
        fields: &mut Fields,
        all: &mut Vec<Member>,
    ) -> Fallible<()> {
        let base = self.base_type(&written.specifiers)?;
        let mut new = Vec::new();
        if matches!(&written.specifiers.base, Base::Record(it) if it.tag.is_none())
            && written.declarators.is_empty()
        {
            new.push(Member {
                name: String::new(),
                ty: base.clone(),
                width: None,
                span: written.specifiers.span,
            });
        }
        for (declarator, width) in &written.declarators {
            new.push(self.member(&base, declarator, width.as_ref())?);
        }
        for member in new {
            let inner = self.records.fields(&member.ty).unwrap_or_default();
            fields.depth = fields.depth.max(inner.depth + u32::from(member.ty.depth));
            fields.has_bits |= inner.has_bits || member.width.is_some();
            fields.has_low_parts |= inner.has_low_parts;
            fields.has_const |= inner.has_const || member.ty.is_const;
            let names: Vec<_> = match &*member.name {
                "" => inner.by_name.iter().map(|(name, (_, span))| (name.clone(), *span)).collect(),
                name => vec![(name.into(), member.span)],
            };
            for (name, span) in names {
                if let Some((_, first)) = fields.by_name.insert(name.clone(), (fields.count, span))
                {
                    self.defined_twice(&Token::new(crate::token::Kind::Word, &name, span), first);
                }
            }
            fields.count += usize::from(member.is_field());
            all.push(member);
        }
        Ok(())
    }

    fn member(
        &mut self,
        base: &CType,
        declarator: &Declarator,
        width: Option<&Expression>,
    ) -> Fallible<Member> {
        let span = declarator.name.as_ref().map_or(declarator.span, |name| name.span);
        let name = declarator.name.as_ref().map_or(String::new(), |name| name.text.to_string());
        let mut ty = self.derive(base.clone(), &declarator.derivations, span)?;
        if ty.is_variable() {
            return Err(self.refuse(span, "the length of an array in a struct must be a constant"));
        }
        if ty.element().is_none() {
            self.complete(&ty, "this field", span)?;
        }
        let Some(written) = width else { return Ok(Member { name, ty, width: None, span }) };
        let Some(Integer { rank, .. }) = ty.integer() else {
            return Err(self.refuse(span, format!("a bit-field must be an integer, not {ty}")));
        };
        let width = self.constant_expression(written, "the width of a bit-field")?;
        let (least, most) = (u32::from(!name.is_empty()), self.layout.bits(rank));
        if !(least.into()..=most.into()).contains(&width) {
            let problem =
                Diagnostic::new(written.span, format!("this width must be from {least} to {most}"));
            if !(self.layout.word_bits.into()..=32).contains(&width)
                || most != self.layout.word_bits
            {
                return Err(self.report(problem));
            }
            self.misfit(problem);
        }
        if ty.is_natural_enum() {
            ty = CType::from(Type::UNSIGNED).constant_if(ty.is_const);
        }
        Ok(Member { name, ty, width: Some(most.min(width as u32)), span })
    }

    /// The indices of the fields that lead to `name`, through any anonymous ones.
    pub(super) fn path_to(&mut self, ty: &CType, name: &Token) -> Fallible<Vec<usize>> {
        if !ty.is_record() {
            return Err(
                self.refuse(name.span, format!("{ty} is not a struct, so it has no fields"))
            );
        }
        self.complete(ty, "the owner of this field", name.span)?;
        let fields = self.records.fields(ty).unwrap_or_default();
        let Some(&(index, _)) = fields.by_name.get(&name.text) else {
            if fields.is_broken {
                return Err(Reported);
            }
            let mut error =
                Diagnostic::new(name.span, format!("{ty} has no field {}", name.quoted()));
            error.help = syntax::closest(&name.text, fields.by_name.keys())
                .map(|it| format!("did you mean `{it}`?"));
            return Err(self.report(error));
        };
        let (field, inner) = &fields.list[index];
        let mut path = if field.name.is_empty() { self.path_to(inner, name)? } else { Vec::new() };
        path.insert(0, index);
        Ok(path)
    }

    pub(super) fn field(&mut self, mut whole: Object, name: &Token) -> Fallible<Object> {
        for index in self.path_to(&whole.ty, name)? {
            let fields = self.records.fields(&whole.ty).unwrap_or_default();
            let (field, ty) = &fields.list[index];
            let mut low_part_of = None;
            if let Type::Record(record) = &whole.ty.plain
                && record.is_union
            {
                self.note_union_field(&whole.ty, index, name.span);
                if field.bits.is_none() && self.is_low_part(ty, fields.widest_start) {
                    low_part_of = Some(record.clone());
                }
            }
            let ty = ty.clone().constant_if(whole.ty.is_const);
            whole = Object { bits: field.bits, low_part_of, ..whole.part(field.offset, ty) };
        }
        Ok(whole)
    }
}

struct Member {
    name: String,
    ty: CType,
    width: Option<u32>,
    span: Span,
}

impl Member {
    /// A bit-field without a name is only padding.
    fn is_field(&self) -> bool {
        self.width.is_none() || !self.name.is_empty()
    }
}
