// A bowl of sediment in bedrock. Gmsh cuts each tetrahedron into four hexahedra.
SetFactory("OpenCASCADE");

Box(1) = {-5000, -5000, -4500, 10000, 10000, 4500};
Sphere(2) = {0, 0, 1500, 3200};
BooleanIntersection(3) = { Volume{1}; }{ Volume{2}; Delete; };
BooleanFragments{ Volume{1}; Delete; }{ Volume{3}; Delete; }

bowl() = Volume In BoundingBox{-3300, -3300, -2000, 3300, 3300, 10};
bedrock() = Volume{:};
bedrock() -= bowl();
Physical Volume("sediment") = bowl();
Physical Volume("bedrock") = bedrock();

sides() = Surface{:};
sides() -= Surface In BoundingBox{-5010, -5010, -2000, 5010, 5010, 10};
Physical Surface("sides") = sides();

Mesh.MeshSizeMax = 2600;
Mesh.MeshSizeMin = 1900;
Mesh.MeshSizeFromPoints = 0;
Mesh.SubdivisionAlgorithm = 2;
Mesh.SecondOrderLinear = 1; // New nodes that follow the bowl would invert some of the small cells.
