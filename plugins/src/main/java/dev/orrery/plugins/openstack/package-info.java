/** The OpenStack plugin: the task names of every generation, on one implementation. */
package dev.orrery.plugins.openstack;
