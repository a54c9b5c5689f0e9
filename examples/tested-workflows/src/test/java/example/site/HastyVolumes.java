package example.site;

import java.io.IOException;

/** A planted bug. It does not look for the volume that an earlier attempt may have made. */
final class HastyVolumes extends Volumes {
  HastyVolumes(VolumeService service) {
    super(service);
  }

  @Override
  String create(String label) throws IOException {
    return service.create(label);
  }
}
