package dev.orrery.plugins.openstack.resource;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.CloudClient;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestPath;
import dev.orrery.plugins.openstack.client.ResourceType;

/** Checks that one more resource fits the project's quota. */
public final class QuotaCheck {
  private QuotaCheck() {}

  public static void requireRoom(CloudClient cloud, ResourceType type) throws InterruptedException {
    RequestPath quotas = ResourceType.NETWORK_QUOTAS.at(cloud.projectId(), "details");
    require(cloud.get(quotas).part("quota"), type.singular(), "used", 1);
  }

  public static void requireRoomForVolume(CloudClient cloud, int gigabytes)
      throws InterruptedException {
    RequestPath quotas = ResourceType.VOLUME_QUOTAS.at(cloud.projectId());
    CloudResource all = cloud.get(quotas.where("usage", "true")).part("quota_set");
    require(all, "volumes", "in_use", 1);
    require(all, "gigabytes", "in_use", gigabytes);
  }

  private static void require(CloudResource all, String name, String usedField, int wanted) {
    CloudResource quota = all.part(name);
    long limit = quota.number("limit");
    long used = quota.number(usedField) + quota.number("reserved");
    if (quota.fields().truthy() && limit >= 0 && used + wanted > limit) {
      throw new BadInput(
          "the project's quota '%s' has no room for %d more: %d of %d are in use. Free some, or have it raised"
              .formatted(name, wanted, used, limit));
    }
  }
}
