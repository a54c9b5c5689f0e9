import {html} from './lit-html.js';
import {path, queryOf, send} from './api.js';
import {ask} from './dialog.js';

/**
 * One archive as it is, or else the chosen files in a new one, with the main file to compile.
 * @param {File[]} files
 * @param {string} main
 */
async function packed(files, main) {
  if (files.length === 1 && /\.(zip|csar|tar|t?gz|t?bz2?|t?xz)$/i.test(files[0].name)) {
    return {archive: files[0], main};
  }
  const zip = new JSZip();
  const names = files.map((file) => file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name);
  files.forEach((file, index) => names[index].startsWith('.git/') || zip.file(names[index], file));
  const yaml = names.filter((name) => /^[^/]*\.ya?ml$/.test(name));
  return {archive: await zip.generateAsync({type: 'blob'}), main: main || (yaml.length === 1 ? yaml[0] : '')};
}

/**
 * The server's errors come with their lines, and are shown as they come.
 * @param {() => void} done
 */
export function askToUpload(done) {
  /** @param {HTMLFormElement} form */
  async function run(form) {
    const data = new FormData(form);
    const files = /** @type {File[]} */ (data.getAll('files')).filter((file) => file.name);
    if (files.length === 0) {
      throw new Error('Choose an archive, some files or a folder.');
    }
    const {archive, main} = await packed(files, String(data.get('main')));
    await send('PUT', path`api/v3.1/blueprints/${String(data.get('id'))}` + queryOf({application_file_name: main}), archive);
    done();
  }

  ask('Upload a blueprint', () => html`
    <label><span>Id</span> <input name="id" required pattern="[A-Za-z][\\w.\\-]*" title="A letter, then letters, digits, '-', '.' and '_'"></label>
    <label><span>An archive, or files</span> <input name="files" type="file" multiple></label>
    <label><span>Or a folder</span> <input name="files" type="file" webkitdirectory></label>
    <label><span>Main file</span> <input name="main" placeholder="blueprint.yaml, or the only YAML file"></label>`,
  () => [{label: 'Upload', tone: 'primary', run}]);
}
