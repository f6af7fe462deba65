//! A plain validator for the JSON Schema keywords that `schema` prints. It shares no code with the reader.

use serde_json::Value;

/// The first thing about `value` that the schema forbids.
pub(crate) fn violation(schema: &Value, value: &Value) -> Option<String> {
    let Some(rules) = schema.as_object() else { return (*schema == false).then(|| format!("{value} is forbidden")) };
    let items = value.as_array().map_or(&[][..], Vec::as_slice);
    let entries = || value.as_object().into_iter().flatten();
    rules.iter().find_map(|(keyword, rule)| {
        let options = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
        let fitting = || options.iter().filter(|option| violation(option, value).is_none()).count();
        let size = match value {
            Value::Array(items) if keyword.ends_with("Items") => Some(items.len() as f64),
            Value::String(text) if keyword.ends_with("Length") => Some(text.chars().count() as f64),
            _ => value.as_f64().filter(|_| keyword.ends_with("imum")),
        };
        let holds = match keyword.as_str() {
            "$schema" | "title" | "description" | "default" | "format" | "readOnly" => true,
            "type" => options.iter().any(|name| has_type(value, name.as_str().unwrap())),
            "const" => rule == value,
            "enum" => options.contains(value),
            "anyOf" => fitting() > 0,
            "oneOf" => fitting() == 1,
            "minimum" | "minItems" | "minLength" => size.is_none_or(|size| size >= rule.as_f64().unwrap()),
            "maximum" | "maxItems" | "maxLength" => size.is_none_or(|size| size <= rule.as_f64().unwrap()),
            "uniqueItems" => (0..items.len()).all(|index| !items[..index].contains(&items[index])),
            "required" => !value.is_object() || options.iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "items" => return items.iter().find_map(|item| violation(rule, item)),
            "prefixItems" => return options.iter().zip(items).find_map(|(rule, item)| violation(rule, item)),
            "properties" => {
                return entries()
                    .find_map(|(key, value)| Some(format!("{key}: {}", violation(rule.get(key)?, value)?)));
            }
            "additionalProperties" => {
                let mut others = entries().filter(|(key, _)| schema["properties"].get(key).is_none());
                return others.find_map(|(key, value)| Some(format!("{key}: {}", violation(rule, value)?)));
            }
            keyword => panic!("this validator does not know `{keyword}`"),
        };
        (!holds).then(|| format!("{value} breaks {keyword}: {rule}"))
    })
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || name == "integer" && number.as_f64().unwrap().fract() == 0.0,
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}
