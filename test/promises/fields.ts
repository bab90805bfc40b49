import ts from 'typescript';

/** The types that a result has at each path, such as `{'.tasks[].id': 'string'}`. Several are joined with `|`. */
export type Fields = Record<string, string>;

function note(fields: Fields, path: string, type: string) {
  fields[path] = [...new Set([...(fields[path]?.split('|') ?? []), type])].sort().join('|');
}

export function fieldsOfValue(value: unknown, path = '', fields: Fields = {}) {
  note(fields, path, Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value);
  if (Array.isArray(value)) for (const item of value) fieldsOfValue(item, `${path}[]`, fields);
  else if (value && typeof value === 'object')
    for (const [name, each] of Object.entries(value)) fieldsOfValue(each, `${path}.${name}`, fields);
  return fields;
}

/** The results and updates of commands are types alone, so the compiler is asked for them. */
export function fieldsOfCommands(): Record<string, Fields> {
  const path = 'electron/contract/commands/index.ts';
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson({ ...config.compilerOptions, lib: ['ES2023'], types: [] }, '.');
  const program = ts.createProgram([path], options);
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)!)!);
  const membersOf = (type: ts.Type) =>
    type.getProperties().map((each) => [each.name, checker.getTypeOfSymbol(each)] as const);

  function fieldsOf(whole: ts.Type, path = '', fields: Fields = {}, above: ts.Type[] = []) {
    for (const type of whole.isUnion() ? whole.types : [whole]) {
      const isList = checker.isArrayType(type);
      const isObject = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
      note(
        fields,
        path,
        isList ? 'array' : isObject ? 'object' : checker.typeToString(checker.getBaseTypeOfLiteralType(type)),
      );
      if (!isObject || above.includes(type)) continue;
      const inside = isList
        ? { '[]': type.getNumberIndexType() }
        : {
            '.*': type.getStringIndexType(),
            ...Object.fromEntries(membersOf(type).map(([name, each]) => [`.${name}`, each])),
          };
      for (const [step, each] of Object.entries(inside))
        if (each) fieldsOf(each, path + step, fields, [...above, type]);
    }
    return fields;
  }

  const table = checker.getTypeOfSymbol(exported.find(({ name }) => name === 'commands')!);
  return Object.fromEntries(
    membersOf(table).map(([name, command]) => {
      const carried = checker.getTypeOfSymbol(command.getProperty('types')!).getNonNullableType();
      return [name, fieldsOf(carried)];
    }),
  );
}

/** Each field that has gone, or can have a type that its readers do not expect. Where there was nothing, anything may come. */
export function breaches(promised: Fields, current: Fields = {}) {
  return Object.entries(promised).flatMap(([path, was]) => {
    if (['void', 'never', 'unknown'].includes(was)) return [];
    const now = current[path];
    if (!now) return `${path} was removed`;
    if (was === 'null') return [];
    return now.split('|').every((type) => was.split('|').includes(type)) ? [] : `${path} went from ${was} to ${now}`;
  });
}
