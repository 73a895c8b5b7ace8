"""Turns the messages' JSON Schema, on standard input, into that of the messages as a client's game sees them."""

import json
import sys

schema = json.load(sys.stdin)
types = schema["$defs"]
schema["title"] = "Message"

# Each member of a union gets a name, such as BotEvent or SayOutput, and all of its fields in one place.
for union in ("Event", "Output"):
    members = types[union]["oneOf"]
    for index, member in enumerate(members):
        shared = types.pop(member.pop("$ref").split("/")[-1]) if "$ref" in member else {}
        member["properties"] |= shared.get("properties", {})
        member["required"] += shared.get("required", [])
        name = member["properties"]["type"]["const"].title().replace("_", "").removesuffix(union) + union
        types[name] = member
        members[index] = {"$ref": f"#/$defs/{name}"}

# The game never sees a batch, so an error has the refused event in place of its index. A refusal of a whole
# request reaches the game in the same way, with codes of its own.
error = types["ErrorOutput"]
del error["properties"]["index"], types["ErrorCode"]
error["properties"]["event"] = {"description": "The refused event.", "type": "object", "additionalProperties": True}
error["properties"]["code"] = {"description": "The kind of fault.", "type": "string"}
error["required"] = list(error["properties"])

# The generators read only tuples of one length. The one for TypeScript needs an older draft's `items`.
step = types["Step"]
forms = [step["prefixItems"][:length] for length in range(step["minItems"], step["maxItems"] + 1)]
key = "items" if sys.argv[1] == "typescript" else "prefixItems"
types["Step"] = {
    "anyOf": [{"type": "array", key: form, "minItems": len(form), "maxItems": len(form)} for form in forms]
}

json.dump(schema, sys.stdout)
