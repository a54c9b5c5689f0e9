package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.yaml.SourceText;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Notes what a compilation reads. An uploaded blueprint has its own notes, and is kept whole. */
public final class ReadLog {
  private final FileLocation.OnDisk main;
  private final Path folder;
  private final Map<String, Sources.File> files = new TreeMap<>();
  private final Map<String, String> downloads = new TreeMap<>();
  private final Map<String, UploadedBlueprint> blueprints = new TreeMap<>();
  private final Map<String, String> namespaces = new TreeMap<>();

  public ReadLog(FileLocation.OnDisk main) {
    this.main = main;
    this.folder = Path.of(main.identity()).resolveSibling("");
  }

  public void read(FileLocation where, SourceText source) {
    if (where instanceof FileLocation.OnDisk || where instanceof FileLocation.Downloaded) {
      files.put(nameOf(where), new Sources.File(source.text(), new TreeMap<>()));
    }
  }

  public void followed(FileLocation from, String location, FileLocation to) {
    Sources.File importer = files.get(nameOf(from));
    if (importer != null && !(to instanceof FileLocation.Uploaded)) {
      importer.imports().put(location, nameOf(to));
    }
    if (to instanceof FileLocation.Downloaded downloaded) {
      downloads.put(downloaded.asked(), nameOf(to));
    }
  }

  void imported(String prefix, String id, UploadedBlueprint blueprint) {
    blueprints.put(id, blueprint);
    namespaces.put(prefix, id);
  }

  public Sources sources() {
    return new Sources(nameOf(main), files, downloads, blueprints, namespaces);
  }

  /** It stays the same when the blueprint's folder moves, or its archive is unpacked again. */
  private String nameOf(FileLocation where) {
    if (where instanceof FileLocation.BuiltIn builtIn) {
      return FileLocation.BuiltIn.NAME + WebUrls.withoutLogin(builtIn.location());
    }
    return where instanceof FileLocation.OnDisk
        ? folder.relativize(Path.of(where.identity())).toString().replace(File.separatorChar, '/')
        : where.identity();
  }
}
