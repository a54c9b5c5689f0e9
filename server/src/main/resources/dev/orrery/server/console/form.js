// A form made of a blueprint's inputs or a workflow's parameters. It gives text as it was typed, and
// the server reads that by the declared type, as it reads the command line's.
import {html, nothing} from './lit-html.js';

/** Of the values that the server calls sensitive, these have one line. */
const PASSWORD = /pass|pwd/i;

/** Types whose values have no line breaks. */
const ONE_LINE = /^(integer|float|version|timestamp|scalar-unit\..*|(blueprint|deployment|node)_id|node_(type|instance)|scaling_group|secret_key|operation_name)$/;

/**
 * Whether what is typed is the value itself, so that no text at all is a value too.
 * @param {Declaration} declared
 */
function isText({type, default: usual}) {
  return type ? ['string', 'textarea', 'regex'].includes(type) : typeof (usual ?? '') === 'string';
}

/** @param {Declaration} declared */
function choicesOf(declared) {
  if (declared.type === 'boolean' || (!declared.type && typeof declared.default === 'boolean')) {
    return [true, false];
  }
  const listed = declared.constraints?.find((each) => Array.isArray(each.valid_values))?.valid_values;
  // A list's constraints are on its items.
  return declared.type === 'list' ? undefined : /** @type {unknown[] | undefined} */ (listed);
}

/** @param {unknown} given */
function written(given) {
  return typeof given === 'string' ? given : JSON.stringify(given ?? undefined) ?? '';
}

/**
 * What a field holds at first. A default that is text stands there, so that it can be deleted.
 * @param {Declaration} declared
 */
function initialText(declared) {
  const isShown = typeof declared.default === 'string' && isText(declared) && !declared.sensitive && !choicesOf(declared);
  // A browser has one kind of line break.
  return isShown ? String(declared.default).replace(/\r\n?/g, '\n') : '';
}

/**
 * @param {string} key
 * @param {string} name
 * @param {Declaration} declared
 */
function control(key, name, declared) {
  const [choices, initial, secret] = [choicesOf(declared), initialText(declared), declared.sensitive];
  const usual = secret ? '' : written(declared.default);
  if (choices) {
    return html`
      <select name=${key}>
        <option value="">${usual && `${usual} (default)`}</option>
        ${choices.map((each) => html`<option value=${JSON.stringify(written(each))}>${written(each)}</option>`)}
      </select>`;
  }
  const placeholder = initial ? 'empty text' : usual || ' ';
  if ((secret && PASSWORD.test(name)) || ONE_LINE.test(declared.type ?? '')) {
    return html`<input name=${key} type=${secret ? 'password' : 'text'} placeholder=${placeholder} autocomplete="off">`;
  }
  // Unlike an input, it keeps the lines of a pasted certificate.
  return html`<textarea name=${key} class=${secret ? 'concealed' : ''} rows="1" placeholder=${placeholder} .defaultValue=${initial}
    autocomplete="off" autocapitalize="off" spellcheck="false"></textarea>`;
}

/**
 * @param {string} name
 * @param {Declaration} declared
 * @param {number} index
 */
function field(name, declared, index) {
  const key = `field-${index}`;
  const required = declared.required !== false && !('default' in declared);
  const rules = (declared.constraints ?? []).flatMap(Object.entries)
    .filter(([rule]) => !['valid_values', 'error_message'].includes(rule))
    .map(([rule, bound]) => `${rule.replaceAll('_', ' ')} ${written(bound)}`);
  const isStructured = declared.type && !isText(declared) && !choicesOf(declared) && !ONE_LINE.test(declared.type);
  const kind = [required && 'required', declared.type, isStructured && 'YAML or JSON', ...rules].filter(Boolean).join(' · ');
  const emptyIsUnclear = isText(declared) && !choicesOf(declared) && declared.default !== '' && !initialText(declared);
  return html`
    <div class="field">
      <label>
        <span>${declared.display_label ?? name} <small>${kind}</small></span>
        ${control(key, name, declared)}
        ${declared.description ? html`<small>${declared.description}</small>` : nothing}
      </label>
      ${emptyIsUnclear
        ? html`<label class="tick"><input type="checkbox" name="${key}-empty" aria-label="Empty text for ${name}"> empty text</label>`
        : nothing}
    </div>`;
}

/** @param {Record<string, Declaration>} all */
export function fields(all) {
  return Object.entries(all).map(([name, declared], index) => field(name, declared, index));
}

/**
 * The text of each field that was changed. The others are left to their defaults.
 * @param {HTMLFormElement} form
 * @param {Record<string, Declaration>} all
 * @returns {Record<string, string>}
 */
export function read(form, all) {
  const named = (/** @type {string} */ key) => /** @type {HTMLInputElement | null} */ (form.elements.namedItem(key));
  return Object.fromEntries(Object.entries(all).flatMap(([name, declared], index) => {
    const text = named(`field-${index}`)?.value ?? '';
    if (text === initialText(declared) && !named(`field-${index}-empty`)?.checked) {
      return [];
    }
    return [[name, choicesOf(declared) ? JSON.parse(text) : text]];
  }));
}
