/** Cinder's volumes and Glance's images. */
package dev.orrery.plugins.openstack.storage;
