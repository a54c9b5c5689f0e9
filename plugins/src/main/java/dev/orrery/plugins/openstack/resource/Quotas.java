package dev.orrery.plugins.openstack.resource;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.Cloud;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;

/** Checks that one more resource fits the project's quota. */
public final class Quotas {
  private Quotas() {}

  public static void requireRoom(Cloud cloud, Route route) throws InterruptedException {
    Resource all =
        cloud
            .send(Request.of("GET", Route.NETWORK_QUOTAS.at(cloud.projectId(), "details")))
            .part("quota");
    require(all, route.singular(), "used", 1);
  }

  public static void requireRoomForVolume(Cloud cloud, int gigabytes) throws InterruptedException {
    Resource all =
        cloud
            .send(
                Request.of("GET", Route.VOLUME_QUOTAS.at(cloud.projectId()).where("usage", "true")))
            .part("quota_set");
    require(all, "volumes", "in_use", 1);
    require(all, "gigabytes", "in_use", gigabytes);
  }

  private static void require(Resource all, String name, String usedField, int wanted) {
    Resource quota = all.part(name);
    long limit = quota.number("limit");
    long used = quota.number(usedField) + quota.number("reserved");
    if (quota.fields().truthy() && limit >= 0 && used + wanted > limit) {
      throw new BadInput(
          "the project's quota '%s' has no room for %d more: %d of %d are in use. Free some, or have it raised"
              .formatted(name, wanted, used, limit));
    }
  }
}
