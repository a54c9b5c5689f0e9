// A form made of a blueprint's inputs or a workflow's parameters.
import {html, nothing} from './lit-html.js';

const NUMBERS = ['integer', 'float'];
const CREDENTIAL = /pass(word|wd|phrase)|secret|token|(private|api|access)[_-]?key/i;

/** @param {Declaration} declared */
function isStructured({type, default: usual}) {
  return type ? ['list', 'dict', 'range'].includes(type) || declaresFields(type) : typeof usual === 'object' && usual !== null;
}

/**
 * A data type's name has a dot or a capital, and no primitive's has.
 * @param {string} type
 */
function declaresFields(type) {
  return /[.A-Z]/.test(type) && !type.startsWith('scalar-unit.');
}

/** @param {Declaration} declared */
function choicesOf(declared) {
  if (declared.type === 'boolean' || (!declared.type && typeof declared.default === 'boolean')) {
    return [true, false];
  }
  const listed = declared.constraints?.find((each) => Array.isArray(each.valid_values))?.valid_values;
  return isStructured(declared) ? undefined : /** @type {unknown[] | undefined} */ (listed);
}

/** @param {unknown} given */
function written(given) {
  return typeof given === 'string' ? given : JSON.stringify(given ?? undefined) ?? '';
}

/**
 * What is left empty is not sent, so the default applies.
 * @param {string} name
 * @param {Declaration} declared
 * @param {number} index
 */
function field(name, declared, index) {
  const key = `field-${index}`;
  const required = declared.required !== false && !('default' in declared);
  const isSecret = declared.hidden || CREDENTIAL.test(name);
  const usual = isSecret ? '' : written(declared.default);
  const choices = choicesOf(declared);
  const type = isSecret ? 'password' : NUMBERS.includes(declared.type ?? '') ? 'number' : 'text';
  let control = html`<input name=${key} type=${type} step=${declared.type === 'float' ? 'any' : nothing}
    placeholder=${usual} ?required=${required} autocomplete="off">`;
  if (choices) {
    control = html`
      <select name=${key} ?required=${required}>
        <option value="">${usual && `${usual} (default)`}</option>
        ${choices.map((each) => html`<option value=${JSON.stringify(each)}>${written(each)}</option>`)}
      </select>`;
  } else if (isStructured(declared) || declared.type === 'textarea' || (isSecret && /key/i.test(name))) {
    control = html`<textarea name=${key} rows="1" placeholder=${usual} ?required=${required} spellcheck="false"></textarea>`;
  }
  const rules = (declared.constraints ?? []).flatMap(Object.entries)
    .filter(([rule]) => !['valid_values', 'error_message'].includes(rule))
    .map(([rule, bound]) => `${rule.replaceAll('_', ' ')} ${written(bound)}`);
  const kind = [required && 'required', declared.type, isStructured(declared) && 'JSON', ...rules].filter(Boolean).join(' · ');
  return html`
    <label>
      <span>${declared.display_label ?? name} <small>${kind}</small></span>
      ${control}
      ${declared.description ? html`<small>${declared.description}</small>` : nothing}
    </label>`;
}

/** @param {Record<string, Declaration>} all */
export function fields(all) {
  return Object.entries(all).map(([name, declared], index) => field(name, declared, index));
}

/**
 * @param {string} name
 * @param {Declaration} declared
 * @param {string} text
 */
function parsed(name, declared, text) {
  const isText = !choicesOf(declared) && !isStructured(declared) && !NUMBERS.includes(declared.type ?? '');
  if (isText) {
    return !declared.type && typeof declared.default === 'number' && !isNaN(Number(text)) ? Number(text) : text;
  }
  try {
    return NUMBERS.includes(declared.type ?? '') ? Number(text) : JSON.parse(text);
  } catch (cause) {
    if (declared.type === 'list' && !/^\s*[[{]/.test(text)) {
      return text.split(/[,\n]/).map((item) => item.trim()).filter(Boolean);
    }
    throw new Error(`${name} is not valid JSON`, {cause});
  }
}

/**
 * The values that were filled in.
 * @param {HTMLFormElement} form
 * @param {Record<string, Declaration>} all
 * @returns {Values}
 */
export function read(form, all) {
  const data = new FormData(form);
  return Object.fromEntries(Object.entries(all).flatMap(([name, declared], index) => {
    const text = String(data.get(`field-${index}`) ?? '');
    return text === '' ? [] : [[name, parsed(name, declared, text)]];
  }));
}
