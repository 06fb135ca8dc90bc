// Between the world and a camera's pixels. See real.h for how this file is included.
//
// A direction first becomes a point of the ideal image, about the axis: (x / z, y / z) for a pinhole, the angle from
// the axis for a fisheye, and longitude and latitude for a panorama. That point is distorted, and then scaled to
// pixels.

struct CameraModel {
    Real3x3 axes;  ///< Right, down and forward, as in OpenCV.
    Real3 position;
    uint type;
    Real2 focal_length;     ///< Pixels per unit of the image.
    Real2 principal_point;  ///< Pixels from the picture's top left corner.
    Real4 radial;           ///< The radius is multiplied by 1 plus these times r^2, r^4, r^6 and r^8,
    Real3 rational;         ///< and divided by 1 plus these times r^2, r^4 and r^6.
    Real2 tangential;
    uint is_distorted;
    Real1 image_radius;  ///< Where the ideal image ends: at a fisheye's rim, or where the distortion folds back.
    Real1 near;          ///< Metres.
    Real1 far;           ///< Metres; 0 is endless.
};

struct CameraRay {
    Real3 origin;
    Real3 direction;  ///< Unit length. Outside the image circle, it is about that of the rim.
    bool is_in_image;
};

struct ImagePoint {
    Real2 place;
    bool is_in_image;
};

/// A distorted point with its Jacobian, which is symmetric.
struct DistortedPoint {
    Real2 place;
    Real2 stretch;  ///< The diagonal.
    Real1 shear;
};

/// Whether it can see sideways and behind, where there is no distance ahead to speak of.
SHARED_FUNCTION bool sees_around(IN(CameraModel) camera) {
    return camera.type == kFisheyeCamera || camera.type == kPanoramaCamera;
}

/// OpenCV's model: Brown and Conrady's for a pinhole, of which Kannala and Brandt's for a fisheye is the radial part.
SHARED_FUNCTION DistortedPoint distort(IN(CameraModel) camera, Real2 ideal) {
    Real4 k = camera.radial;
    Real3 d = camera.rational;
    Real2 p = Real2(camera.tangential.y, camera.tangential.x);
    Real1 r2 = dot(ideal, ideal);
    Real1 divisor = 1.0f + r2 * (d.x + r2 * (d.y + r2 * d.z));
    Real1 scale = (1.0f + r2 * (k.x + r2 * (k.y + r2 * (k.z + r2 * k.w)))) / divisor;
    Real1 scale_per_r2 = (k.x + r2 * (2.0f * k.y + r2 * (3.0f * k.z + r2 * 4.0f * k.w)) -
                          scale * (d.x + r2 * (2.0f * d.y + r2 * 3.0f * d.z))) /
                         divisor;
    Real1 along = scale + 2.0f * dot(p, ideal);
    DistortedPoint result = {ideal * along + p * r2, along + ideal * (ideal * scale_per_r2 + p + p) * Real1(2),
                             2.0f * (ideal.x * ideal.y * scale_per_r2 + p.x * ideal.y + p.y * ideal.x)};
    return result;
}

SHARED_FUNCTION Real1 jacobian_determinant(IN(DistortedPoint) point) {
    return point.stretch.x * point.stretch.y - point.shear * point.shear;
}

/// Newton's method from the centre, with steps halved until they improve. It stays within the image's radius, so of the
/// points that distort to `target` it finds the one that the lens shows.
SHARED_FUNCTION ImagePoint undistort(IN(CameraModel) camera, Real2 target) {
    const int kMostSteps = 40;
    Real2 ideal = Real2(0);
    DistortedPoint reached = {ideal, Real2(1), Real1(0)};
    Real1 error = length(target);
    Real1 wanted_error = 4.0f * kRealEpsilon * error;
    Real1 stride = 1.0f;
    for (int count = 0; count < kMostSteps && error > wanted_error && stride > 1e-4f; ++count) {
        Real2 gap = target - reached.place;
        Real2 newton_step =
            Real2(reached.stretch.y * gap.x - reached.shear * gap.y, reached.stretch.x * gap.y - reached.shear * gap.x);
        Real2 trial = ideal + newton_step * (stride / jacobian_determinant(reached));
        DistortedPoint tried = distort(camera, trial);
        Real1 tried_error = length(target - tried.place);
        if (tried_error < error && length(trial) <= camera.image_radius && jacobian_determinant(tried) > 0.0f) {
            ideal = trial;
            reached = tried;
            error = tried_error;
            stride = min(stride + stride, Real1(1));
        } else {
            stride *= 0.5f;
        }
    }
    ImagePoint result = {ideal, error <= 1e-4f * length(target)};
    return result;
}

SHARED_FUNCTION ImagePoint ideal_point_at(IN(CameraModel) camera, Real2 pixel) {
    ImagePoint point = {(pixel - camera.principal_point) / camera.focal_length, true};
    if (camera.is_distorted != 0U) return undistort(camera, point.place);
    if (camera.type == kFisheyeCamera && length(point.place) > camera.image_radius) {
        point.place *= camera.image_radius / length(point.place);
        point.is_in_image = false;
    }
    return point;
}

/// `pixel` counts from the picture's top left corner, so the first pixel's centre is (0.5, 0.5).
SHARED_FUNCTION CameraRay ray_through_pixel(IN(CameraModel) camera, Real2 pixel) {
    ImagePoint point = ideal_point_at(camera, pixel);
    Real2 ideal = point.place;
    CameraRay ray = {camera.position, camera.axes[2], point.is_in_image};
    if (camera.type == kPinholeCamera) {
        ray.direction = normalize(camera.axes * Real3(ideal, 1));
    } else if (camera.type == kParallelCamera) {
        ray.origin += camera.axes * Real3(ideal, 0);
    } else if (camera.type == kFisheyeCamera) {
        Real1 angle = max(length(ideal), Real1(1e-12f));
        ray.direction = normalize(camera.axes * Real3(ideal * (sin(angle) / angle), cos(angle)));
    } else {
        Real1 across = cos(ideal.y);
        ray.direction = normalize(camera.axes * Real3(across * sin(ideal.x), sin(ideal.y), across * cos(ideal.x)));
    }
    return ray;
}

/// The pixel that shows what lies at `offset` from the camera's position. It may be outside the picture.
SHARED_FUNCTION ImagePoint pixel_of_offset(IN(CameraModel) camera, Real3 offset) {
    Real3 local = offset * camera.axes;
    ImagePoint point = {Real2(local), local.z > 0.0f || sees_around(camera)};
    if (camera.type == kPinholeCamera) {
        point.place /= max(local.z, Real1(1e-20f));
    } else if (camera.type == kFisheyeCamera) {
        Real1 sideways = length(point.place);
        point.place = (sideways > 0.0f ? point.place / sideways : Real2(1, 0)) * atan(sideways, local.z);
    } else if (camera.type == kPanoramaCamera) {
        point.place = Real2(atan(local.x, local.z), atan(local.y, length(Real2(local.x, local.z))));
    }
    if (length(point.place) > camera.image_radius) point.is_in_image = false;
    if (camera.is_distorted != 0U) point.place = distort(camera, point.place).place;
    point.place = point.place * camera.focal_length + camera.principal_point;
    return point;
}

/// What the depth pass holds for a point one metre along a ray: the distance ahead, or else from the camera.
SHARED_FUNCTION Real1 depth_per_metre(IN(CameraModel) camera, Real3 direction) {
    return sees_around(camera) ? Real1(1) : dot(direction, camera.axes[2]);
}

/// The same for `near` and `far`. They are planes ahead, or else cubes about the camera, which a rasteriser can clip
/// to.
SHARED_FUNCTION Real1 clip_distance_per_metre(IN(CameraModel) camera, Real3 direction) {
    Real3 local = abs(direction * camera.axes);
    return sees_around(camera) ? max(local.x, max(local.y, local.z)) : local.z;
}
