package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.yaml.Source;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Notes what a compilation reads. An uploaded blueprint has its own notes, and is kept whole. */
public final class Trail {
  private final Place.OnDisk main;
  private final Path folder;
  private final Map<String, Sources.File> files = new TreeMap<>();
  private final Map<String, String> downloads = new TreeMap<>();
  private final Map<String, UploadedBlueprint> blueprints = new TreeMap<>();
  private final Map<String, String> namespaces = new TreeMap<>();

  public Trail(Place.OnDisk main) {
    this.main = main;
    this.folder = Path.of(main.identity()).resolveSibling("");
  }

  public void read(Place place, Source source) {
    if (place instanceof Place.OnDisk || place instanceof Place.Downloaded) {
      files.put(nameOf(place), new Sources.File(source.text(), new TreeMap<>()));
    }
  }

  public void followed(Place from, String location, Place to) {
    Sources.File importer = files.get(nameOf(from));
    if (importer != null && !(to instanceof Place.Uploaded)) {
      importer.imports().put(location, nameOf(to));
    }
    if (to instanceof Place.Downloaded downloaded) {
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
  private String nameOf(Place place) {
    if (place instanceof Place.BuiltIn builtIn) {
      return Place.BuiltIn.NAME + WebUrls.withoutLogin(builtIn.location());
    }
    return place instanceof Place.OnDisk
        ? folder.relativize(Path.of(place.identity())).toString().replace(File.separatorChar, '/')
        : place.identity();
  }
}
