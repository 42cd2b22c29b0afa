// Translates a shader to JavaScript, so that a game's own shaders can say where a vertex lands and what is painted there.
{
  const { shapeOf, shaped, functions } = probe.glsl;
  const TOKEN = /0x[\da-f]+u?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[uf]?|\w+|\+\+|--|&&|\|\||\^\^|(?:<<|>>|[-+*/%&|^<>=!])=?|\S/gi;
  const BASIC_TYPE = /^(void|bool|u?int|float|[biu]?vec\d|mat\d(x\d)?|[iu]?sampler(2D|3D|Cube)\w*)$/;
  const IGNORED = /^(lowp|mediump|highp|flat|smooth|centroid|invariant)$/;
  const QUALIFIER = /^(const|uniform|attribute|varying|in|out|inout)$/;
  const OPERATORS = ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].map((level) => level.split(" "));
  const MOST_TURNS = 2000; // Of all the loops in one run.
  const quoted = JSON.stringify;
  const tokensOf = (text) => text.match(TOKEN) ?? [];

  const expand = (tokens, macros, within = []) => {
    const result = [];
    for (let at = 0; at < tokens.length; at++) {
      const name = tokens[at], macro = !within.includes(name) && macros.get(name), given = [[]];
      if (!macro || (macro.names && tokens[at + 1] !== "(")) {
        result.push(name);
        continue;
      }
      for (let depth = 0; macro.names && (depth += (tokens[++at] === "(") - (tokens[at] === ")"));) {
        if (depth === 1 && tokens[at] === ",") given.push([]);
        else given.at(-1).push(tokens[at]);
      }
      given[0].shift();
      const body = macro.body.flatMap((token) => macro.names?.includes(token) ? expand(given[macro.names.indexOf(token)], macros, within) : token);
      result.push(...expand(body, macros, [...within, name]));
    }
    return result;
  };

  const preprocess = (source) => {
    const known = { GL_ES: "1", GL_FRAGMENT_PRECISION_HIGH: "1", __VERSION__: source.match(/#version\s+(\d+)/)?.[1] ?? "100" };
    const macros = new Map(Object.entries(known).map(([name, value]) => [name, { body: [value] }])), branches = [], pieces = [];
    const holds = (condition) => {
      const tokens = expand(tokensOf(condition.replace(/defined\s*(?:\(\s*(\w+)\s*\)|(\w+))/g, (_, a, b) => Number(macros.has(a ?? b)))), macros);
      return Boolean(Function(`return ${tokens.map((token) => /^\w/.test(token) ? parseInt(token) || 0 : token).join(" ")}`)());
    };
    for (const piece of source.replace(/\\\r?\n/g, "").replace(/\/\/.*|\/\*[^]*?\*\//g, " ").split(/^[ \t]*(#.*)/m)) {
      const [, directive, rest] = piece.match(/^#\s*(\w*)\s*(.*)/) ?? [], condition = { ifdef: `defined ${rest}`, ifndef: `!defined ${rest}`, else: "1" }[directive] ?? rest;
      const open = branches.every((branch) => branch.open);
      if (/^if/.test(directive)) branches.push({ taken: !open });
      if (/^(if|el)/.test(directive)) {
        const branch = branches.at(-1);
        branch.open = !branch.taken && holds(condition);
        branch.taken ||= branch.open;
      } else if (directive === "endif") branches.pop();
      else if (open && directive === "undef") macros.delete(rest.trim());
      else if (open && directive === "define") {
        const [, name, names, body] = rest.match(/(\w+)(?:\((.*?)\))?(.*)/);
        macros.set(name, { names: names?.split(",").map((each) => each.trim()), body: tokensOf(body) });
      } else if (open && directive === undefined) pieces.push(expand(tokensOf(piece), macros));
    }
    return tokensOf(pieces.flat().filter((token) => !IGNORED.test(token)).join(" ").replace(/\blayout \(.*?\)|\bprecision .*?;/g, ""));
  };

  // An expression is `{code, set}`, where `set` gives the code that assigns to it. A shader's own names get a `_` in front.
  const translate = (tokens, isVertex) => {
    const structs = new Map(), overloads = new Map(), inputs = [], outputs = [], once = [], eachRun = [];
    let at = 0;
    const take = (token) => tokens[at] === token && ++at;
    const next = () => tokens[at++] ?? fail();
    const fail = () => {
      throw new SyntaxError(tokens.slice(at - 5, at + 5).join(" "));
    };
    const listOf = (read, end) => {
      const items = [];
      while (!take(end)) items.push(read()), take(",");
      return items;
    };
    const isType = (token) => BASIC_TYPE.test(token) || structs.has(token);
    const operate = (operator, a, b) => functions[operator] ? `F[${quoted(operator)}](${a}, ${b})` : `(${a} ${operator} ${b})`;
    const lengthOf = () => take("[") ? listOf(assignment, "]")[0]?.code ?? "0" : undefined;
    const built = ({ type, length }, path) => `build(${quoted(type)}, ${length}, ${quoted(path)})`;

    const call = (name, given) => {
      const list = given.map((each) => each.code).join(), own = overloads.get(`${name} ${given.length}`);
      if (structs.has(name)) return `({${structs.get(name).map((member, i) => `${member.name}: ${given[i].code}`)}})`;
      if (isType(name)) return `G.construct(${shapeOf(name)}, ${/^(u?int|[iu]vec)/.test(name)}, [${list}])`;
      if (!own) return /^tex(ture|el)/.test(name) ? `host.sample(${quoted(name)}, ${list})` : `F.${name}(${list})`;
      const code = own.size > 1 ? `choose([${[...own].map(([id, { sizes }]) => `["${sizes}", ${id}]`)}], ${list})` : `${[...own.keys()][0]}(${list})`;
      const back = [...own.values()][0].parameters.flatMap(({ qualifier }, i) => /out/.test(qualifier) ? given[i].set(`handedBack[${i}]`) : []);
      return back.length ? `[${code}, ${back}][0]` : code;
    };

    const primary = () => {
      const token = next();
      if (token === "(") return [expression(), take(")")][0];
      if (/^[\d.]|^(true|false)$/.test(token)) return { code: /^(0x|[tf])/i.test(token) ? token.replace(/u$/i, "") : String(parseFloat(token)) };
      if (isType(token) && lengthOf()) return { code: take("(") && `[${listOf(assignment, ")").map((each) => each.code)}]` };
      if (take("(")) return { code: call(token, listOf(assignment, ")")) };
      return /^\w/.test(token) ? { code: `_${token}`, set: (value) => `(_${token} = ${value})` } : fail();
    };

    const suffixed = (inner) => {
      if (take("[")) {
        const index = listOf(expression, "]")[0].code;
        return suffixed({ code: `${inner.code}[${index} | 0]`, set: (value) => inner.set(`${inner.code}.with(${index}, ${value})`) });
      }
      if (take(".")) {
        const name = next(), field = `${inner.code}, "${name}", [${[...name].map((letter) => "xyzwrgbastpq".indexOf(letter) % 4)}]`;
        return suffixed({ code: `G.field(${field})`, set: (value) => inner.set(`G.withField(${field}, ${value})`) });
      }
      return /^(\+\+|--)$/.test(tokens[at]) ? { code: `[${inner.code}, ${inner.set(operate(next()[0], inner.code, 1))}][0]` } : inner;
    };

    const unary = () => {
      if (!/^(\+\+|--|[-+!~])$/.test(tokens[at])) return suffixed(primary());
      const operator = next(), { code, set } = unary();
      if (operator.length === 2) return { code: set(operate(operator[0], code, 1)) };
      return { code: functions[operator] ? operate(operator, 0, code) : `(${operator}${code})` };
    };

    const binary = (level) => {
      if (level === OPERATORS.length) return unary();
      let left = binary(level + 1);
      while (OPERATORS[level].includes(tokens[at])) left = { code: operate(next(), left.code, binary(level + 1).code) };
      return left;
    };

    const assignment = () => {
      const left = binary(0);
      if (take("?")) return { code: `(${left.code} ? ${listOf(expression, ":")[0].code} : ${assignment().code})` };
      if (take("=")) return { code: left.set(assignment().code) };
      return /^([-+*/%&|^]|<<|>>)=$/.test(tokens[at]) ? { code: left.set(operate(next().slice(0, -1), left.code, assignment().code)) } : left;
    };

    const expression = () => {
      const first = assignment();
      return take(",") ? { code: `(${first.code}, ${expression().code})` } : first;
    };

    // The qualifier and type that open a declaration. A struct, or a block of uniforms, is defined as it is read.
    const head = () => {
      let qualifier = "";
      while (QUALIFIER.test(tokens[at])) qualifier = next();
      take("struct");
      const type = next();
      if (take("{")) structs.set(type, listOf(() => variables(head()), "}").flat());
      return { qualifier, type, length: lengthOf() };
    };
    const variable = (kind) => {
      const found = { ...kind, name: /^\w/.test(tokens[at]) ? next() : "", length: lengthOf() ?? kind.length };
      const value = take("=") && assignment().code;
      return { ...found, value: value && /^u?int$/.test(kind.type) && !found.length ? `Math.trunc(${value})` : value || built(found) };
    };
    const variables = (kind) => listOf(() => variable(kind), ";");

    const statement = () => {
      const word = tokens[at], test = () => take("(") && listOf(expression, ")")[0].code;
      if (take("{")) return `{${listOf(statement, "}").join("\n")}}`;
      if (take("if")) return `if (${test()}) {${statement()}}${take("else") ? ` else {${statement()}}` : ""}`;
      if (take("for")) return take("(") && `for (${statement()} ${statement()} ${listOf(expression, ")")[0]?.code ?? ""}) {turn(); ${statement()}}`;
      if (take("while")) return `while (${test()}) {turn(); ${statement()}}`;
      if (take("do")) return `do {turn(); ${statement()}} while (${take("while") && test()})`;
      if (take("switch")) return `switch (${test()}) ${statement()}`;
      if (take("case") || take("default")) return `${word} ${listOf(assignment, ":")[0]?.code ?? ""}:`;
      if (take("discard")) return "discarded = true";
      if (QUALIFIER.test(word) || word === "struct" || (isType(word) && tokens[at + 1] !== "(")) {
        return variables(head()).map(({ name, value }) => `let _${name} = ${value};`).join("").replaceAll(";let", ",");
      }
      return `${/^(return|break|continue)$/.test(word) ? next() : ""} ${listOf(expression, ";")[0]?.code ?? ""};`;
    };

    const define = (name) => {
      const parameters = listOf(() => variable(head()), ")").filter(({ type }) => type !== "void"), key = `${name} ${parameters.length}`;
      const id = ["f", name, ...parameters.map(({ type }) => type)].join("$"), names = parameters.map((each, i) => `_${each.name || i}`);
      const sizes = parameters.map(({ type }) => shapeOf(type)).map(([rows, columns]) => rows * (columns || 1));
      overloads.set(key, (overloads.get(key) ?? new Map()).set(id, { parameters, sizes }));
      if (take(";")) return;
      const body = statement(), handsBack = parameters.some(({ qualifier }) => /out/.test(qualifier));
      once.push(`function ${id}(${names}) {${handsBack ? `try ${body} finally {handedBack = [${names}]}` : body}}`);
    };

    const declare = (found, path = found.name) => {
      const { qualifier, name, value } = found, isInput = /^(attribute|in)$/.test(qualifier) || (qualifier === "varying" && !isVertex);
      once.push(`let _${name} = ${qualifier === "uniform" ? built(found, path) : qualifier === "const" ? value : built(found)};`);
      if (isInput) eachRun.push(`_${name} = ${isVertex ? `given[${inputs.push(found) - 1}]` : `given.${name} ?? _${name}`};`);
      else if (/^(varying|out)$/.test(qualifier)) outputs.push(name);
      else if (!qualifier) eachRun.push(`_${name} = ${value};`);
    };

    while (at < tokens.length) {
      if (take(";")) continue;
      const kind = head(), isBlock = kind.qualifier === "uniform" && tokens[at - 1] === "}";
      if (tokens[at + 1] === "(") define([next(), take("(")][0]);
      else if (isBlock && take(";")) structs.get(kind.type).forEach((member) => declare({ ...member, qualifier: "uniform" }));
      else variables(kind).forEach((found) => declare(found, isBlock ? kind.type : found.name));
    }
    const members = [...structs].map(([name, list]) => `${name}: () => [${list.map((each) => `["${each.name}", "${each.type}", ${each.length}]`)}]`);
    const colour = outputs.length ? `_${outputs[0]}` : "_gl_FragData[0] ?? _gl_FragColor";
    const code = `
      const F = G.functions, build = builder({${members}}, host), _gl_FragCoord = [0, 0, 0, 1], _gl_FrontFacing = true;
      let _gl_Position = _gl_FragCoord, _gl_FragColor = _gl_FragCoord, _gl_FragData = [null], _gl_PointSize, _gl_VertexID, _gl_InstanceID;
      let handedBack, discarded, turns;
      const turn = () => { if (++turns > ${MOST_TURNS}) throw new RangeError("loop") };
      ${once.join("\n")}
      return (given, vertex, instance) => {
        _gl_VertexID = vertex, _gl_InstanceID = instance, discarded = false, turns = 0;
        ${eachRun.join("\n")}
        f$main();
        return ${isVertex ? `{gl_Position: _gl_Position, ${outputs.map((name) => `${name}: _${name}`)}}` : `discarded ? [0, 0, 0, 0] : ${colour}`};
      };`;
    return { inputs, code };
  };

  // Makes a value of a type: that of the uniform at `path`, or zeros.
  const zeros = new Map();
  const builder = (structs, host) =>
    function build(type, length, path) {
      const isPlain = !length && !path && !structs[type];
      if (isPlain && zeros.has(type)) return zeros.get(type);
      const [rows, columns] = shapeOf(type), given = (path && !structs[type] && host.uniform(path)) || [];
      const numbers = Array.from({ length: rows * (columns || 1) * (length || 1) }, (_, i) => given[i] ?? 0);
      const one = (_, i) => {
        if (!structs[type]) return shaped(rows, columns, numbers, i * rows * (columns || 1));
        const prefix = path && (length ? `${path}[${i}]` : path);
        return Object.fromEntries(structs[type]().map(([name, ...kind]) => [name, build(...kind, prefix && `${prefix}.${name}`)]));
      };
      if (isPlain) zeros.set(type, one(null, 0));
      return length ? Array.from({ length }, one) : one(null, 0);
    };

  // Calls whichever function of one name takes values of these sizes.
  const choose = (overloads, ...given) => (overloads.find(([sizes]) => sizes === given.map(probe.glsl.sizeOf).join()) ?? overloads[0])[1](...given);

  // Gives the shader's `inputs`, and `start(host)`, which gives a function that runs it: from a list of those inputs' values,
  // the vertex and the instance to named outputs, or from such outputs to a colour.
  // The host has `uniform(name)`, a list of numbers, and `sample(function, unit, place)`.
  probe.glsl.compile = (source, isVertex) => {
    const { inputs, code } = translate(preprocess(source), isVertex);
    return { inputs, start: Function("G", "builder", "choose", "host", code).bind(null, probe.glsl, builder, choose) };
  };
}
