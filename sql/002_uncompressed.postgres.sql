-- Vectors do not compress, and trying is slow.
ALTER TABLE space_arrays ALTER data SET STORAGE EXTERNAL;
