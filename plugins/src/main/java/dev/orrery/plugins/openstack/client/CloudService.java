package dev.orrery.plugins.openstack.client;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** An API of the cloud. */
public enum CloudService {
  COMPUTE("nova", "v2.1", "compute"),
  NETWORK("neutron", "v2.0", "network"),
  IMAGE("glance", "v2", "image"),
  VOLUME("cinder", "v3", "volumev3", "block-storage"),
  IDENTITY("keystone", "v3", "identity");

  private static final Pattern VERSIONED =
      Pattern.compile("(.*?//[^/]+(?:/.*)?/v\\d[\\d.]*)(/[^/]+)?");

  final String project;
  private final String version;
  private final String types;

  CloudService(String project, String version, String... types) {
    this.project = project;
    this.version = version;
    this.types = String.join(" ", types);
  }

  /** What catalogues call it, the preferred name first. */
  List<String> types() {
    return List.of(types.split(" ", -1));
  }

  /** Where its paths begin. Catalogues and people give it with or without a version. */
  String root(String url) {
    String bare = url.strip().replaceFirst("/+$", "");
    if (this == IDENTITY) {
      return bare.replaceFirst("/v(2\\.0|3)$", "") + "/" + version;
    }
    return VERSIONED.matcher(bare).matches() ? bare : bare + "/" + version;
  }

  /** A root without the project's id that may end it. */
  static String versionDocument(String root) {
    return VERSIONED.matcher(root).replaceFirst("$1");
  }

  String title() {
    return project.substring(0, 1).toUpperCase(Locale.ROOT) + project.substring(1);
  }
}
