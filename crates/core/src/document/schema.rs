//! The fields of a file, read once from the JSON Schema of its type.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::file::Header;

#[derive(Clone, Debug)]
pub struct Schema {
    schema: Value,
    field_type: FieldType,
}

/// What may be written at one place in a file.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldType {
    Anything,
    Flag,
    Whole {
        min: i128,
        max: i128,
    },
    Number {
        min: f64,
        max: f64,
    },
    Text,
    Choice(Vec<String>),
    List {
        item: Box<FieldType>,
        min: usize,
        max: usize,
    },
    /// A list with a form for each place.
    Tuple(Vec<FieldType>),
    /// A table with known keys.
    Record(Vec<Field>),
    /// A table whose keys are the user's own names.
    Named(Box<FieldType>),
    /// The first of these that fits.
    Either(Vec<FieldType>),
    /// This, or `null` to unset it.
    Optional(Box<FieldType>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub about: String,
    pub field_type: FieldType,
    pub required: bool,
    /// The game fills it in, so it is no parameter.
    pub read_only: bool,
}

impl Schema {
    /// The schema of `File`, with the fields that every game has: `game`, `format`, `seed`, `expect`, and `like` in
    /// each of `kinds`.
    pub fn of<File: JsonSchema>(game: &str) -> Self {
        let mut schema = schema_of::<File>();
        let mut properties = schema_of::<Header>()["properties"].as_object().cloned().unwrap_or_default();
        properties.insert("game".into(), json!({"description": "The game.", "type": "string", "enum": [game]}));
        properties.extend(schema["properties"].as_object().cloned().unwrap_or_default());
        schema["properties"] = properties.into();
        schema["title"] = format!("A sandtable scenario: {game}").into();
        if let Some(Value::Object(kind)) = schema.pointer_mut("/properties/kinds/additionalProperties/properties") {
            // A kind's defaults are those of the kind that it is like.
            for field in kind.values_mut().filter_map(Value::as_object_mut) {
                field.shift_remove("default");
            }
            let like = json!({"description": "The kind that this one starts as a copy of.", "type": "string"});
            kind.shift_insert(0, "like".into(), like);
        }
        close_records(&mut schema);
        let field_type = FieldType::read(&schema);
        // A percentage is made a number before the types are checked, but an editor sees it as it is written.
        schema["properties"]["expect"]["items"]["properties"]["within"]["items"] =
            json!({"type": ["number", "string"]});
        Self { field_type, schema }
    }

    pub fn json_schema(&self) -> &Value {
        &self.schema
    }

    pub fn field_type(&self) -> &FieldType {
        &self.field_type
    }
}

fn schema_of<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft2020_12().with(|generator| generator.inline_subschemas = true);
    generator.into_generator().into_root_schema_for::<T>().into()
}

fn close_records(schema: &mut Value) {
    match schema {
        Value::Object(keys) => {
            keys.values_mut().for_each(close_records);
            if keys.get("properties").is_some_and(Value::is_object) {
                keys.insert("additionalProperties".into(), false.into());
            }
        }
        Value::Array(items) => items.iter_mut().for_each(close_records),
        _ => {}
    }
}

impl FieldType {
    /// The form behind an `Optional`.
    pub fn present(&self) -> &Self {
        match self {
            Self::Optional(field_type) => field_type,
            field_type => field_type,
        }
    }

    /// The fields of a record; none for any other form.
    pub fn fields(&self) -> &[Field] {
        match self.present() {
            Self::Record(fields) => fields,
            _ => &[],
        }
    }

    fn read(schema: &Value) -> Self {
        let list = |key: &str| schema.get(key).and_then(Value::as_array);
        let mut field_types = Vec::new();
        let mut optional = false;
        if let Some(options) = list("anyOf").or_else(|| list("oneOf")) {
            let is_null = |option: &Value| option["type"] == "null" || option.get("const") == Some(&Value::Null);
            optional = options.iter().any(is_null);
            for field_type in options.iter().filter(|option| !is_null(option)).map(Self::read) {
                match (field_types.last_mut(), field_type) {
                    (Some(Self::Choice(words)), Self::Choice(more)) => words.extend(more),
                    (_, field_type) => field_types.push(field_type),
                }
            }
        } else {
            for name in list("type").map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice) {
                match name.as_str() {
                    Some("null") => optional = true,
                    name => field_types.push(Self::read_type(name.unwrap_or_default(), schema)),
                }
            }
        }
        let field_type = if field_types.len() == 1 { field_types.remove(0) } else { Self::Either(field_types) };
        if optional { Self::Optional(Box::new(field_type)) } else { field_type }
    }

    fn read_type(name: &str, schema: &Value) -> Self {
        let number = |key: &str| schema[key].as_f64();
        let count = |key: &str| schema[key].as_u64().map(|count| count as usize);
        match name {
            "boolean" => Self::Flag,
            "integer" => {
                let (min, max) = match schema["format"].as_str() {
                    Some("uint32" | "uint") => (0, u32::MAX.into()),
                    Some("uint64") => (0, u64::MAX.into()),
                    Some("int32") => (i32::MIN.into(), i32::MAX.into()),
                    _ => (i64::MIN.into(), i64::MAX.into()),
                };
                let bound = |key: &str, default: i128| number(key).map_or(default, |bound| bound as i128);
                Self::Whole { min: bound("minimum", min), max: bound("maximum", max) }
            }
            "number" => {
                Self::Number { min: number("minimum").unwrap_or(f64::MIN), max: number("maximum").unwrap_or(f64::MAX) }
            }
            "string" => match (schema["enum"].as_array(), schema["const"].as_str()) {
                (Some(words), _) => Self::Choice(words.iter().filter_map(Value::as_str).map(String::from).collect()),
                (_, Some(word)) => Self::Choice(vec![word.to_owned()]),
                _ => Self::Text,
            },
            "array" => match schema["prefixItems"].as_array() {
                Some(items) => Self::Tuple(items.iter().map(Self::read).collect()),
                None => Self::List {
                    item: Box::new(Self::read(&schema["items"])),
                    min: count("minItems").unwrap_or(0),
                    max: count("maxItems").unwrap_or(usize::MAX),
                },
            },
            "object" => match schema["properties"].as_object() {
                Some(properties) => Self::read_record(properties, &schema["required"]),
                None => Self::Named(Box::new(Self::read(&schema["additionalProperties"]))),
            },
            _ => Self::Anything,
        }
    }

    fn read_record(properties: &Map<String, Value>, required: &Value) -> Self {
        let field = |(name, schema): (&String, &Value)| Field {
            name: name.clone(),
            about: schema["description"].as_str().unwrap_or_default().replace('\n', " "),
            field_type: Self::read(schema),
            required: required.as_array().is_some_and(|names| names.iter().any(|other| other == name)),
            read_only: schema["readOnly"] == true,
        };
        Self::Record(properties.iter().map(field).collect())
    }
}
