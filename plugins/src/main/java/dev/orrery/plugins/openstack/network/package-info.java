/** Neutron's resources, and the links between them. */
package dev.orrery.plugins.openstack.network;
